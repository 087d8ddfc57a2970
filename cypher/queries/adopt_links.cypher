MATCH (:Entity)-[link]->(:Entity)
WHERE link.sources IS NULL
SET link.sources = ['curator'], link.confidence = coalesce(link.confidence, 1.0),
    link.allowed = CASE type(link) WHEN 'FOLLOWED_BY' THEN coalesce(link.allowed, true) ELSE link.allowed END
RETURN count(link) AS adopted
