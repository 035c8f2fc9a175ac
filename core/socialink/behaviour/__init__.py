"""Behaviour indicators, effort groups, the canteen forecast and grade prediction."""
