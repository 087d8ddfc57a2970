UNWIND $ids AS id
MATCH (entity:Entity {id: id})-[link]-(other:Entity)
RETURN collect([id, type(link), startNode(link) = entity, other.id, properties(link)]) AS rows
