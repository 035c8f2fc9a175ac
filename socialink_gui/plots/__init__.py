"""Charts: plain data that draws itself on a canvas, the same way for the screen and for a PDF."""
