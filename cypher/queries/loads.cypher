MATCH (entity:Entity)
WHERE entity.load IS NOT NULL
RETURN collect([entity.id, entity.load]) AS rows
