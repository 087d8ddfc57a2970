// A style's faults, and the drills that mend them
MATCH (:Style {name: 'Ballet'})<-[:BELONGS_TO_STYLE]-(move:Move)-[:HAS_FAULT]->(fault:Fault)
OPTIONAL MATCH (drill:Entity)-[:CORRECTS]->(fault)
RETURN fault.name AS fault, fault.cue AS cue, collect(DISTINCT move.name) AS moves,
       collect(DISTINCT drill.name) AS drills
ORDER BY fault
