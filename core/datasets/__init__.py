"""Labelled images: what a data set is, the built-in ones, and choosing a part of one."""
