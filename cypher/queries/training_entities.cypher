MATCH (entity:Entity)
WHERE entity.kind IS NULL OR entity.kind <> 'passage'
RETURN collect([
  entity.id, labels(entity), entity.kind, entity.name, entity.timing, entity.description,
  entity.level, entity.arrays, entity.recording, entity.first_count
]) AS rows
