MATCH (node)
RETURN collect(elementId(node)) AS rows
