"""A lesson's shape: the usual ones, as tables, and a teacher's own."""
