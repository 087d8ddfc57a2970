UNWIND $rows AS row
MATCH (head:Entity {id: row.head})
MATCH (tail:Entity {id: row.tail})
MATCH (head)-[link:<relation>]->(tail)
DELETE link
