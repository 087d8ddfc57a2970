UNWIND $rows AS row
MATCH (head:Entity {id: row[0]})
MATCH (tail:Entity {id: row[1]})
MATCH (head)-[link:<relation>]->(tail)
SET link += row[2]
