// All that comes before a move
MATCH path = (:Entity)-[:PREREQUISITE_OF*1..8]->(:Move {id: 'move:ballet/grand-jete'})
RETURN path
