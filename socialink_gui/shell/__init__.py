"""The frame around the pages: state, background jobs, panels and menus."""
