"""The graph as files for other tools, with each source's credit."""
