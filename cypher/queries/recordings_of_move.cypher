MATCH (recording:Resource)-[:TEACHES]->(move:Entity {id: $id})
WHERE recording.kind = 'recording' AND recording.arrays IS NOT NULL
RETURN recording.id AS id, recording.name AS name, recording.arrays AS arrays, recording.added AS added
ORDER BY id
