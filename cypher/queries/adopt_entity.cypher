MATCH (node)
WHERE elementId(node) = $element
SET node.id = $id, node.aliases = coalesce(node.aliases, []), node.sources = ['curator']
SET node:Entity
