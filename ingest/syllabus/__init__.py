"""A teacher's syllabus, and the starter curriculum, which is written in the same format."""
