MATCH (head:Ledger {id: 'head'})
SET head.sources = $sources, head.redirects = $redirects
