MATCH (head:Ledger {id: 'head'})
SET head.trial = $value
