"""Training the fault network."""
