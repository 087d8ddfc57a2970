MATCH (entity:Entity)
RETURN collect([entity.id, labels(entity), entity.name, entity.aliases, entity.kind, entity.level]) AS rows
