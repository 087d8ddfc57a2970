"""What every package needs and that knows nothing about dance."""
