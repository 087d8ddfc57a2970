MERGE (head:Ledger {id: 'head'})
ON CREATE SET head.revision = 0, head.sources = '{}', head.redirects = '{}'
SET head.version = $version
