"""The graph of ties: groups, bridges and layout."""
