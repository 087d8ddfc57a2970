MATCH (head:Ledger {id: 'head'})
RETURN head.version AS version
