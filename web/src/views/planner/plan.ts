export const SECTIONS = {
  WARM_UP: "Warm-up",
  REVIEW: "Review",
  NEW: "New material",
  COMBINATION: "Combination",
  BREAK: "Break",
  COOL_DOWN: "Cool-down",
} as const;
export type Section = keyof typeof SECTIONS;
export type Ground = "KNOWN" | "INFERRED" | "PREDICTED";

export interface Problem {
  kind: string;
  message: string;
  lesson: number;
  item: number | null;
}

/** What a teacher can edit. The server works out the rest. */
export interface Written {
  lesson: number;
  section: Section;
  name: string;
  minutes: number;
  moves: string[];
  why: string;
  ground: Ground;
  note: string;
}

export interface Item extends Written {
  load: number;
  loadIsEstimate: boolean;
  tempo: number;
  description: string | null;
  timing: string | null;
  cues: string[];
  watchFor: string[];
  resources: { id: string; name: string; kind: string | null; startSeconds: number | null }[];
  needsApproval: string[];
  sitsOut: string[];
}

/** An item on the page. Its key stays with it when it is moved, and so does the keyboard's focus. */
export interface Row extends Written, Partial<Omit<Item, keyof Written>> {
  key: number;
  problems: Problem[];
}

export interface Plan {
  id: string | null;
  title: string;
  summary: string;
  target: string;
  learner: string | null;
  classId: string | null;
  madeFor: string | null;
  minutes: number;
  lessons: number;
  lessonsNeeded: number | null;
  reachesTarget: boolean;
  ceiling: number;
  items: Item[];
  problems: Problem[];
  notes: string[];
  maxLoad: number | null;
  knows: string[];
  approved: string[];
}

export const PLAN = `id title summary target learner classId madeFor minutes lessons lessonsNeeded reachesTarget
  ceiling notes maxLoad knows approved problems { kind message lesson item }
  items { lesson section name minutes moves why ground note load loadIsEstimate tempo description timing cues
    watchFor needsApproval sitsOut resources { id name kind startSeconds } }`;

export interface Edits {
  title: string;
  approved: string[];
  rows: Row[];
}

export function rowsOf(plan: Plan, keys?: Row[]): Row[] {
  return plan.items.map((item, at) => ({
    ...item,
    key: keys?.[at]?.key ?? at,
    problems: plan.problems.filter((problem) => problem.item === at),
  }));
}

export function inputOf(plan: Plan, { title, approved, rows }: Edits) {
  const { target, minutes, learner, classId, maxLoad, knows } = plan;
  const items = rows.map(({ lesson, section, name, minutes, moves, why, ground, note }) => {
    return { lesson, section, name, minutes, moves, why, ground, note };
  });
  return { target, minutes, learner, classId, maxLoad, knows, title, approved, items };
}

export const minutesOf = (rows: Row[]) => rows.reduce((sum, row) => sum + row.minutes, 0);
export const rowId = (row: Row) => `planner-item-${row.key}`;
