// Edit: rename, and keep the old name as an alias
MATCH (move:Move {id: 'move:waltz/natural-turn'})
SET move.aliases = move.aliases + [move.name]
SET move.name = 'Type its new name here'
RETURN move
