UNWIND $ids AS id
MATCH (page:Ledger {id: id})
DELETE page
