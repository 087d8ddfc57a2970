// A typed `style` property names a style of the graph.
MATCH (move:Entity {id: $id})
MATCH (style:Style)
WHERE style.id = $style OR style.name = $name
WITH move, style LIMIT 1
CREATE (move)-[:BELONGS_TO_STYLE {sources: ['curator'], confidence: 1.0}]->(style)
