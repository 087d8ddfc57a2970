UNWIND $runs AS run
UNWIND run[1] AS row
MATCH (head:SchoolEntity {_key: $school + '/' + row[0]})
UNWIND row[1] AS tail_id
MATCH (tail:SchoolEntity {_key: $school + '/' + tail_id})
CREATE (head)-[link:<relation>]->(tail)
SET link += run[0]
RETURN count(link) AS created
