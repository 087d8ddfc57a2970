MATCH (entity:Entity {id: $id})
DETACH DELETE entity
