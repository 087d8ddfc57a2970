UNWIND $ids AS id
MATCH (page:Ledger {id: id})
RETURN id, page.claims AS claims
