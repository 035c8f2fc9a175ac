"""Biclusters of students and places, association rules, and recommendations."""
