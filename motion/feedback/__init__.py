"""Comparing a student with a reference, count by count."""
