"""Figures, digit mosaics and controls that pages use. Nothing here computes a result."""
