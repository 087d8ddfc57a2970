// The transitions of a style
MATCH (move:Move)-[:BELONGS_TO_STYLE]->(:Style {name: 'Waltz'})
MATCH path = (move)-[:FOLLOWED_BY]->(:Move)
RETURN path
