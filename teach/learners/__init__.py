"""Students and classes: who they are, what they have practised, and who may see it."""
