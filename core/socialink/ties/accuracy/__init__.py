"""Scoring the tie methods against a survey of who is friends with whom."""
