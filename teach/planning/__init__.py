"""Paths, lessons and suggestions. Only `snapshot`, `planner` and `saved` reach a database."""
