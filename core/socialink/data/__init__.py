"""Typed tables, and everything that reads, makes, stores or writes them."""
