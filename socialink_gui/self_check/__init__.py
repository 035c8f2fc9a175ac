"""Exercises every part of the program, so that nothing can be missing from an installed copy unnoticed."""
