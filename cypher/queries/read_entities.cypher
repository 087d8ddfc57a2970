UNWIND $rows AS row
MATCH (entity:Entity {id: row.id})
RETURN properties(entity) AS properties
