UNWIND $ids AS id
MATCH (entity:Entity {id: id})
CALL (entity) {
  MATCH (entity)-[link]-(other:Entity)
  WHERE type(link) IN $relations
  // A link from a figure to itself leads both out and in.
  UNWIND CASE WHEN other = entity THEN $directions[0..1] ELSE [startNode(link) = entity] END AS outgoing
  WITH DISTINCT link, other, outgoing
  WHERE outgoing IN $directions
  RETURN type(link) AS relation, outgoing, other.id AS other_id, other.name AS name, properties(link) AS properties
  ORDER BY relation, outgoing DESC, name, other_id
  SKIP $offset LIMIT $first
}
RETURN id, relation, outgoing, other_id, properties
