MATCH (entity:Entity)
WHERE entity:Move OR entity:Skill OR entity:Fault
RETURN collect([
  entity.id, entity.description, entity.timing, entity.cue, entity.leader_cue, entity.follower_cue,
  entity.impact, entity.supervision, entity.type, entity.start_foot
]) AS rows
