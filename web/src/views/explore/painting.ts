import type { SimulationNodeDatum } from "d3-force";
import type { ZoomTransform } from "d3-zoom";
import type { Entity, EntityClass } from "../../api";
import type { Relation } from "../../relations";
import type { Link } from "./graph";

export interface Dot extends SimulationNodeDatum {
  entity: Entity;
  x: number;
  y: number;
  radius: number;
}

export interface Line {
  source: Dot;
  target: Dot;
  link: Link;
}

/** What stands out. With nothing in it, all is drawn alike. */
export interface Focus {
  dots: Set<Dot>;
  lines: Set<Line>;
  selected: Dot | undefined;
}

export const CLASS_COLOURS: Record<EntityClass, string> = {
  MOVE: "#ff94a8",
  STYLE: "#fff3e6",
  SKILL: "#72d8c6",
  FAULT: "#f3b155",
  BODY_PART: "#b9d98a",
  RESOURCE: "#8ebcf5",
  CONTEXT: "#b7a9b4",
};
const RELATION_COLOURS: Partial<Record<Relation, string>> = {
  FOLLOWED_BY: "#ffb3c1",
  PREREQUISITE_OF: "#ffe08f",
  REQUIRES_SKILL: CLASS_COLOURS.SKILL,
  HAS_FAULT: "#e08a4a",
  TEACHES: CLASS_COLOURS.RESOURCE,
  ENGAGES: CLASS_COLOURS.BODY_PART,
};
export const PREDICTED_COLOUR = "#c3aeff";
export const relationColour = (relation: Relation) => RELATION_COLOURS[relation] ?? CLASS_COLOURS.CONTEXT;

const DASHES = { fact: [], seen: [1, 5], predicted: [8, 6] };
const MAX_LABELS = 120;
const LABEL_LETTERS = 32;
// Past this many lines, arrowheads and bends only cost time.
const DETAILED_LINES = 600;
/** Past this many dots, the layout is rougher and the names are sparser. */
export const CROWD = 300;

export function paint(
  pen: CanvasRenderingContext2D,
  view: ZoomTransform,
  dots: Dot[],
  lines: Line[],
  focus: Focus,
) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  pen.reset();
  pen.scale(pen.canvas.width / width, pen.canvas.height / height);
  pen.lineCap = "round";
  pen.lineJoin = "round";
  const place = (dot: Dot) => view.apply([dot.x, dot.y]);
  const size = (dot: Dot) => Math.max(dot.radius * Math.min(view.k, 1.2), 2);
  const crowded = dots.length > CROWD;

  for (const line of lines) {
    const [[x1, y1], [x2, y2]] = [place(line.source), place(line.target)];
    const { basis, relation } = line.link;
    const lit = focus.lines.has(line);
    const detailed = (lit ? focus.lines.size : lines.length) <= DETAILED_LINES;
    const usual = Math.min(0.5, 0.1 + 35 / lines.length);
    pen.globalAlpha = lit && detailed ? 0.95 : focus.dots.size && !lit ? usual / 2.5 : usual;
    pen.strokeStyle = pen.fillStyle = basis === "predicted" ? PREDICTED_COLOUR : relationColour(relation);
    pen.lineWidth = detailed && lit ? 1.8 : 1;
    pen.setLineDash(DASHES[basis]);
    pen.beginPath();
    if (line.source === line.target) {
      pen.arc(x1 + size(line.source), y1 - size(line.source), size(line.source), 0, 2 * Math.PI);
      pen.stroke();
      continue;
    }
    // The bend keeps a link apart from the one that comes back, and from another between the same two.
    const bend = relation === "FOLLOWED_BY" ? 0.1 : 0.22;
    const [bendX, bendY] = [(x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend];
    pen.moveTo(x1, y1);
    if (detailed) pen.quadraticCurveTo(bendX, bendY, x2, y2);
    else pen.lineTo(x2, y2);
    pen.stroke();
    if (detailed)
      arrowhead(
        pen,
        x2,
        y2,
        Math.atan2(y2 - bendY, x2 - bendX),
        size(line.target) + 2,
        Math.min(4 + 5 * view.k, 9),
      );
  }

  pen.setLineDash([]);
  const isLit = (dot: Dot) => !focus.dots.size || focus.dots.has(dot);
  for (const dot of dots) {
    pen.globalAlpha = isLit(dot) ? 1 : 0.3;
    pen.fillStyle = CLASS_COLOURS[dot.entity.entityClass];
    pen.beginPath();
    pen.arc(...place(dot), size(dot), 0, 2 * Math.PI);
    pen.fill();
  }
  if (focus.selected) {
    Object.assign(pen, { globalAlpha: 1, strokeStyle: "#fff", lineWidth: 2.5 });
    pen.beginPath();
    pen.arc(...place(focus.selected), size(focus.selected) + 4, 0, 2 * Math.PI);
    pen.stroke();
  }

  // The most important names go first, and one that would cover another is left out.
  const rank = (dot: Dot) => (dot === focus.selected ? 1000 : 0) + (isLit(dot) ? 100 : 0) + dot.radius;
  // The top row is kept for the names of the levels.
  const taken: [x: number, y: number, half: number][] = [[0, 22, Infinity]];
  Object.assign(pen, {
    font: '600 13px "Figtree Variable", sans-serif',
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(pen, { fillStyle: "#fff6f0", strokeStyle: "#2a182f", lineWidth: 4 });
  for (const dot of dots.toSorted((one, other) => rank(other) - rank(one))) {
    const [x, y] = place(dot);
    if (x < 0 || y < 0 || x > width || y > height) continue;
    const { name } = dot.entity;
    const label = name.length > LABEL_LETTERS ? `${name.slice(0, LABEL_LETTERS - 1)}…` : name;
    const half = label.length * 3.4 + (crowded ? 24 : 2);
    const middle = Math.min(Math.max(x, half), width - half);
    const row = [y + size(dot) + 13, y - size(dot) - 12].find(
      (row) =>
        !taken.some(
          (box) => Math.abs(box[0] - middle) < box[2] + half && Math.abs(box[1] - row) < (crowded ? 40 : 15),
        ),
    );
    if (row === undefined) continue;
    pen.globalAlpha = isLit(dot) ? 1 : 0.55;
    pen.strokeText(label, middle, row);
    pen.fillText(label, middle, row);
    if (taken.push([middle, row, half]) === MAX_LABELS) break;
  }
}

/** Each level's name, above its moves. */
export function paintColumns(
  pen: CanvasRenderingContext2D,
  view: ZoomTransform,
  columns: Map<string, Dot[]>,
) {
  const font = `500 ${pen.canvas.clientWidth < 600 ? 13 : 18}px "Fraunces Variable", serif`;
  Object.assign(pen, { font, fillStyle: "#ffd9a0", globalAlpha: 1 });
  let free = -Infinity;
  for (const [level, dots] of columns) {
    const half = pen.measureText(level).width / 2 + 6;
    const x = Math.max(view.applyX(dots.reduce((sum, dot) => sum + dot.x, 0) / dots.length), free + half);
    pen.fillText(level, x, 22);
    free = x + half;
  }
}

function arrowhead(
  pen: CanvasRenderingContext2D,
  x: number,
  y: number,
  angle: number,
  gap: number,
  tip: number,
) {
  const back = (length: number, turn: number) =>
    [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)] as const;
  const spread = (0.4 * tip) / (gap + tip);
  pen.beginPath();
  pen.moveTo(...back(gap, 0));
  pen.lineTo(...back(gap + tip, spread));
  pen.lineTo(...back(gap + tip, -spread));
  pen.fill();
}
