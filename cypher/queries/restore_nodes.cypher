UNWIND $rows AS row
CREATE (node<labels>)
SET node = row[1]
FOREACH (name IN keys(row[2]) | SET node[name] = datetime(row[2][name]))
FOREACH (name IN keys(row[3]) | SET node[name] = [text IN row[3][name] | datetime(text)])
RETURN collect([row[0], elementId(node)]) AS rows
