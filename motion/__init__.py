"""Skeletons, motion files, pose, counts, recognition and feedback."""
