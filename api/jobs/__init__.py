"""Long work, run in the background, with the files that it takes and makes."""
