"""What files leave unsaid: which numbers are labels, what shape the images have, which way up."""
