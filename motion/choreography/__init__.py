"""Street-dance routines for any song."""
