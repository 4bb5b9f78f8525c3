"""From ink to digits."""
