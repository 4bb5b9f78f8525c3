"""Scores and comparisons: what the methods' answers add up to."""
