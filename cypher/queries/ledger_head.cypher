MATCH (head:Ledger {id: 'head'})
RETURN head.revision AS revision, head.sources AS sources, head.redirects AS redirects
