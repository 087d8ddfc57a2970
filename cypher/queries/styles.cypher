MATCH (style:Entity:Style)
RETURN style.id AS id, style.name AS name, style.aliases AS aliases
