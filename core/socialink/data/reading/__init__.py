"""The one path from files to typed tables: sheet, layout, source, data set."""
