"""What a teacher asks of the graph and the models together."""
