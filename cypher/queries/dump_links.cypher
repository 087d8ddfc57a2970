UNWIND $elements AS element
MATCH (head) WHERE elementId(head) = element
MATCH (head)-[link]->(tail)
RETURN collect([element, type(link), elementId(tail), properties(link)]) AS rows
