"""Ties as time together above chance, each with a q-value."""
