MATCH (member:Entity)-[:BELONGS_TO_STYLE]->(style:Style)
WHERE member.id IS NOT NULL AND style.id IS NOT NULL
RETURN collect([member.id, style.id]) AS rows
