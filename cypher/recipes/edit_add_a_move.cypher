// Edit: add a move
MATCH (style:Style {name: 'Waltz'})
CREATE (move:Move {name: 'Type its name here', level: 'Bronze'})-[:BELONGS_TO_STYLE]->(style)
RETURN move
