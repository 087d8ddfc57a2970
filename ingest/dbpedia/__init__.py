"""DBpedia's dance categories as records, from an endpoint or a dump alike."""
