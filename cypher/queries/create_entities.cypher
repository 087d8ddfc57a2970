UNWIND $rows AS row
CREATE (entity:Entity:<label>)
SET entity = row
