MATCH (head:Entity)-[:<relation>]->(tail:Entity)
RETURN collect([head.id, tail.id]) AS rows
