UNWIND $rows AS row
MATCH (head:Entity {id: row[0]})
MATCH (tail:Entity {id: row[1]})
MATCH (head)-[link:<relation>]->(tail)
RETURN row[0] AS head, row[1] AS tail, properties(link) AS properties
