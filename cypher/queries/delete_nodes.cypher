UNWIND $elements AS element
MATCH (node) WHERE elementId(node) = element
WITH node WHERE NOT (node:Ledger AND coalesce(node.id, '') = 'head')
DETACH DELETE node
