UNWIND $ids AS id
MATCH (:Entity {id: id})-[link]-(:Entity)
RETURN startNode(link).id AS head, type(link) AS relation, endNode(link).id AS tail
