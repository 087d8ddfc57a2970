UNWIND $rows AS row
MATCH (head:Entity {id: row.head})
MATCH (tail:Entity {id: row.tail})
CREATE (head)-[link:<relation>]->(tail)
SET link = row.properties
RETURN count(link) AS created
