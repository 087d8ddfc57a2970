UNWIND $rows AS row
MATCH (head:Entity {id: row[0]})
MATCH (tail:Entity {id: row[1]})
CREATE (head)-[link:<relation>]->(tail)
SET link = row[2]
RETURN count(link) AS created
