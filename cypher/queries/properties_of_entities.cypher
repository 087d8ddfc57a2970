UNWIND $ids AS id
MATCH (entity:Entity {id: id})
RETURN collect(properties(entity)) AS rows
