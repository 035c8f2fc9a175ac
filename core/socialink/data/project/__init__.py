"""Projects: sources and settings kept in one file, with ids replaced by codes."""
