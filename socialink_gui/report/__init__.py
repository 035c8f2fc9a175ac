"""PDF reports, made of the same blocks as the pages."""
