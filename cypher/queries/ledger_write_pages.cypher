UNWIND $pages AS row
MERGE (page:Ledger {id: row.id})
SET page += row
