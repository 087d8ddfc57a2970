MATCH (head:Entity)-[link]->(tail:Entity)
RETURN collect([head.id, type(link), tail.id, link.allowed, link.seen, link.sources]) AS rows
