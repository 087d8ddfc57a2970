MATCH (head:Entity)-[link:<relation>]->(tail:Entity)
WHERE NOT tail:Resource
RETURN collect([
  head.id, tail.id, link.allowed, link.count, link.cue, link.sources, link.confidence, link.start_seconds, head.url
]) AS rows
