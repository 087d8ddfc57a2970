UNWIND $rows AS row
MATCH (head:Entity {id: row.head})
MATCH (tail:Entity {id: row.tail})
MATCH (head)-[link:<relation>]->(tail)
RETURN row.head AS head, row.tail AS tail, properties(link) AS properties
