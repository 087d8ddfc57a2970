UNWIND $ids AS id
MATCH (head:Entity {id: id})-[link]->(tail:Entity)
RETURN collect([head.id, type(link), tail.id, properties(link)]) AS rows
