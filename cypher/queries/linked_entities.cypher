UNWIND $ids AS id
MATCH (entity:Entity {id: id})
WHERE EXISTS { (entity)--() }
RETURN id
