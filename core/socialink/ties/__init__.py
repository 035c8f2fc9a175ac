"""Scoring how much time each pair of students spends together."""
