// What each source gave
MATCH (entity:Entity)
UNWIND entity.sources AS source
RETURN source, count(entity) AS entities
ORDER BY entities DESC
