"""The graph: ontology, store, merging, entity resolution, search and the local server."""
