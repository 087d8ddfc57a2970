// Edit: allow a transition
MATCH (move:Move {id: 'move:waltz/natural-turn'}), (next:Move {id: 'move:waltz/hesitation-change'})
MERGE (move)-[link:FOLLOWED_BY]->(next)
SET link.allowed = true
RETURN move, link, next
