"""Which moment of the student's recording shows each moment of the reference, and when it was due."""
