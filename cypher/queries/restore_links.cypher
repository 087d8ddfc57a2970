UNWIND $rows AS row
MATCH (head) WHERE elementId(head) = row[0]
MATCH (tail) WHERE elementId(tail) = row[1]
CREATE (head)-[link:<relation>]->(tail)
SET link = row[2]
FOREACH (name IN keys(row[3]) | SET link[name] = datetime(row[3][name]))
FOREACH (name IN keys(row[4]) | SET link[name] = [text IN row[4][name] | datetime(text)])
RETURN count(link) AS created
