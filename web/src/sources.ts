const NAMES: Record<string, string> = {
  starter: "The starter curriculum",
  curator: "Added by hand",
  "curator:review": "Accepted in review",
  dbpedia: "DBpedia",
  aistpp: "AIST++",
  model: "The model",
  practice: "Practised sequences",
  motion: "Imported recordings",
  "motion:labels": "The moves that recordings show",
  "motion:loads": "Loads measured from recordings",
  "motion:styles": "The styles of recordings",
  "motion:phrases": "Phrases that recur in recordings",
  "youtube:api": "YouTube",
  "youtube:api-saved": "Saved answers from YouTube",
  "youtube:info-files": "Videos' info files",
  "youtube:subtitles": "Videos' captions",
};

/** `syllabus:bronze.xlsx` is called bronze.xlsx. */
export const sourceName = (id: string) =>
  Object.hasOwn(NAMES, id) ? NAMES[id]! : id.slice(id.indexOf(":") + 1);
