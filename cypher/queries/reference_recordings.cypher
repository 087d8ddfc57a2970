// The recognizer has learned AIST++'s own moves from all their recordings, so those need no reference.
MATCH (recording:Resource)-[:TEACHES]->(move:Move)
WHERE recording.kind = 'recording' AND recording.arrays IS NOT NULL
  AND NOT (recording.id STARTS WITH 'resource:aistpp/' AND move.id CONTAINS '/aistpp-basic-')
OPTIONAL MATCH (move)-[:BELONGS_TO_STYLE]->(style:Style)
RETURN recording.name AS recording, recording.arrays AS arrays, move.id AS move_id, move.name AS move,
  min(style.name) AS style
ORDER BY move_id, arrays
