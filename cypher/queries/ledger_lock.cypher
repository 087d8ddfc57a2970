MATCH (head:Ledger {id: 'head'})
SET head.revision = head.revision + 1
RETURN head.revision AS revision
