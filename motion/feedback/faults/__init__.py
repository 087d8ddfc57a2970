"""Finding the faults in an aligned pair."""
