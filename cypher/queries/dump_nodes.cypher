UNWIND $elements AS element
MATCH (node) WHERE elementId(node) = element
RETURN collect([element, labels(node), properties(node)]) AS rows
