"""Schoolyard sensors: proximity in time and space, clusters, and maps."""
