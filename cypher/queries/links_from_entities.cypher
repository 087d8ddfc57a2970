// Most links have the very properties of many others, which are then sent once.
UNWIND $ids AS id
MATCH (:Entity {id: id})-[link]->(tail:Entity)
WITH id, type(link) AS relation, properties(link) AS properties, tail.id AS tail
WHERE tail IS NOT NULL
WITH relation, properties, collect(id) AS heads, collect(tail) AS tails
RETURN collect([relation, properties, heads, tails]) AS rows
