"""One module a source. Each yields records and writes nothing itself."""
