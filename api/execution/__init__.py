"""Running GraphQL operations. Each is compiled once, which more than halves the time of a small read."""
