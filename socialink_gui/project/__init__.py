"""Importing, saving and opening, in the window."""
