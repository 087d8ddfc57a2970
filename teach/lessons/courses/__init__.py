"""Spreading figures over lessons: a course through a syllabus, or a term that leads to one move."""
