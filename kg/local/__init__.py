"""A database server that runs from the workspace, on loopback, for as long as something needs it."""
