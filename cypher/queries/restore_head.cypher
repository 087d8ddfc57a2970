MATCH (head:Ledger {id: 'head'})
WITH head, head.revision AS replaced
SET head = $properties
SET head.revision = $properties.revision + replaced + 1
RETURN elementId(head) AS element
