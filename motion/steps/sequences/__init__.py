"""One figure after another: whether two join, and how many travel round a room."""
