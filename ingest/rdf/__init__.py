"""RDF files: DBpedia's dumps, ontologies and our own exports."""
