"""Which style and which move a recording shows."""
