UNWIND $rows AS row
MATCH (entity:Entity {id: row.id})
DELETE entity
