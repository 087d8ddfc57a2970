MATCH (node:Style|Move|Skill|BodyPart|Fault|Resource|Context)
WHERE (NOT node:Entity OR node.id IS NULL) AND node.name IS NOT NULL
OPTIONAL MATCH (node)-[:BELONGS_TO_STYLE]->(style:Style)
RETURN elementId(node) AS element, labels(node) AS labels, node.id AS id, node.name AS name,
       node.style AS style, collect(style.name) AS styles
ORDER BY NOT 'Style' IN labels
