// A move and its neighbours
MATCH path = (:Move {id: 'move:waltz/natural-turn'})--(:Entity)
RETURN path
