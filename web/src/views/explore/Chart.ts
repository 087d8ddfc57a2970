import { drag } from "d3-drag";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { pointer, select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { isAtLevel, keyOf, type Graph } from "./graph";
import { CROWD, paint, paintColumns, type Dot, type Line } from "./painting";

// The layout is worked out in slices this long, between which the page answers.
const SLICE_MILLISECONDS = 10;
const FEW = 7;
const REACH_PIXELS = 22;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Handlers {
  onSelect: (id: string | null) => void;
  onOpen: (id: string) => void;
}

/** The graph on a canvas: laid out by forces, and panned, zoomed and dragged by pointer or touch. */
export class Chart {
  private dots: Dot[] = [];
  private lines: Line[] = [];
  private columns = new Map<string, Dot[]>();
  private view = zoomIdentity;
  private selected: string | null = null;
  private hovered: Dot | undefined;
  private path = new Set<string>();
  /** The view keeps everything in sight until someone moves it. */
  private fitting = true;
  private frame = 0;
  private readonly canvas: HTMLCanvasElement;
  private readonly forces = forceSimulation<Dot>().alphaMin(0.02).stop();
  private readonly zooming = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.05, 4]);
  private readonly resizing = new ResizeObserver(() => this.request());

  constructor(canvas: HTMLCanvasElement, { onSelect, onOpen }: Handlers) {
    this.canvas = canvas;
    this.zooming.on("zoom", ({ transform, sourceEvent }) => {
      this.view = transform;
      if (sourceEvent) this.fitting = false;
      if (!this.fitting) this.request();
    });
    const dragging = drag<HTMLCanvasElement, unknown>()
      .container(canvas)
      .clickDistance(4)
      .subject(({ x, y }) => this.dotAt([x, y]) && { dot: this.dotAt([x, y]), x, y })
      .on("drag", ({ subject: { dot }, x, y }) => {
        [dot.fx, dot.fy] = [dot.x, dot.y] = this.view.invert([x, y]);
        this.fitting = false;
        this.request();
      });
    const under = (event: Event) => this.dotAt(pointer(event));
    select(canvas)
      .call(dragging)
      .call(this.zooming.clickDistance(4))
      .on("dblclick.zoom", null)
      .on("click", (event) => onSelect(under(event)?.entity.id ?? null))
      .on("dblclick", (event) => under(event) && onOpen(under(event)!.entity.id))
      .on("pointermove", (event) => event.pointerType === "mouse" && this.hover(under(event)))
      .on("pointerleave", () => this.hover(undefined));
    this.resizing.observe(canvas);
    void document.fonts.ready.then(() => this.request());
  }

  /** What was there before keeps its place. With `levels`, moves stand in that order from the left. */
  show({ nodes, links }: Graph, levels: readonly string[]): void {
    const old = new Map(this.dots.map((dot) => [dot.entity.id, dot]));
    const dots = new Map(
      nodes.map((entity) => [entity.id, old.get(entity.id) ?? { entity, x: NaN, y: NaN, radius: 0 }]),
    );
    const changed =
      dots.size !== old.size || links.length !== this.lines.length || nodes.some(({ id }) => !old.has(id));
    this.dots = [...dots.values()];
    this.lines = links.map((link) => ({
      source: dots.get(link.from.id)!,
      target: dots.get(link.to.id)!,
      link,
    }));
    const neighbours = Map.groupBy(
      this.lines.flatMap(
        ({ source, target }) =>
          [
            [source, target],
            [target, source],
          ] as const,
      ),
      ([own]) => own,
    );
    const degree = (dot: Dot) => neighbours.get(dot)?.length ?? 0;
    const named = new Map(nodes.map((entity) => [entity.id, entity]));
    let placed = 0;
    for (const dot of this.dots.toSorted((one, other) => degree(other) - degree(one))) {
      dot.entity = named.get(dot.entity.id)!;
      dot.radius = Math.min(6 + 1.5 * Math.sqrt(degree(dot)), 17);
      if (old.has(dot.entity.id)) continue;
      const beside = neighbours.get(dot)?.find(([, other]) => old.has(other.entity.id))?.[1];
      const [distance, angle] = [24 * Math.sqrt(placed + 0.5), placed++ * GOLDEN_ANGLE];
      dot.x = (beside?.x ?? 0) + distance * Math.cos(angle);
      dot.y = (beside?.y ?? 0) + distance * Math.sin(angle);
    }
    const crowded = this.dots.length > CROWD;
    const room = ({ source, target }: Line) => 70 + 17 * Math.sqrt(Math.max(degree(source), degree(target)));
    // On a wide screen the graph spreads sideways.
    const wide = Math.min(Math.max(this.canvas.clientWidth / (this.canvas.clientHeight || 1), 0.7), 1.5);
    const levelOf = (dot: Dot) => levels.findLast((level) => isAtLevel(dot.entity, level));
    const present = levels.filter((level) => this.dots.some((dot) => levelOf(dot) === level));
    const columns = new Map(
      present.length > 1
        ? present.map((level) => [level, this.dots.filter((dot) => levelOf(dot) === level)])
        : [],
    );
    const places = columnPlaces([...columns.values()], wide);
    const arranged = this.columns.size;
    this.columns = columns;
    this.forces
      .nodes(this.dots)
      .force(
        "links",
        forceLink<Dot, Line>(this.lines)
          .distance(room)
          .strength(
            ({ source, target }) => (crowded ? 0.02 : 0.5) / Math.min(degree(source), degree(target)),
          ),
      )
      .force(
        "repel",
        forceManyBody()
          .strength(crowded ? -30 : -620)
          .theta(crowded ? 1.5 : 0.9),
      )
      .force("apart", crowded ? null : forceCollide(40))
      .force(
        "x",
        forceX<Dot>((dot) => places.get(dot) ?? 0).strength((dot) => (places.has(dot) ? 0.4 : 0.06 / wide)),
      )
      .force(
        "y",
        forceY<Dot>().strength((dot) => (degree(dot) ? 0.06 : 0.16) * (places.size ? 1 : wide)),
      )
      .alphaDecay(crowded ? 0.12 : 0.02);
    if (changed || arranged !== columns.size) this.forces.alpha(old.size ? 0.6 : 1);
    this.fitting ||= changed;
    this.request();
  }

  highlight(selected: string | null, path: Graph | null | undefined): void {
    this.selected = selected;
    this.path = new Set(path?.links.map(keyOf));
    this.request();
  }

  zoomBy(factor: number): void {
    this.fitting = false;
    this.zooming.scaleBy(select(this.canvas), factor);
  }

  fit(): void {
    this.fitting = true;
    this.request();
  }

  dispose(): void {
    this.resizing.disconnect();
    cancelAnimationFrame(this.frame);
  }

  private dotAt(point: [number, number]): Dot | undefined {
    return this.forces.find(...this.view.invert(point), REACH_PIXELS / this.view.k);
  }

  private hover(dot: Dot | undefined): void {
    if (dot === this.hovered) return;
    this.hovered = dot;
    this.canvas.style.cursor = dot ? "pointer" : "";
    this.request();
  }

  private request(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const isMoving = () => this.forces.alpha() >= this.forces.alphaMin();
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const until = performance.now() + SLICE_MILLISECONDS;
      for (let ticks = 0; isMoving() && performance.now() < until && (calm || ticks < 6); ticks++)
        this.forces.tick();
      if (isMoving()) this.request();
      if (!isMoving() || !calm) this.draw(!isMoving(), calm);
      this.canvas.dataset.settled = isMoving() ? "" : String(this.dots.length);
    });
  }

  /** Once the forces rest, the layout is also stretched to the canvas's shape, which makes room for names. */
  private frameAll(width: number, height: number, settled: boolean, calm: boolean): void {
    const extent = (axis: "x" | "y") => {
      const values = this.dots.map((dot) => dot[axis]).sort((one, other) => one - other);
      return { middle: (values[0]! + values.at(-1)!) / 2, length: values.at(-1)! - values[0]! };
    };
    const room = { x: width - Math.min(150, width / 4), y: height - 100 };
    const stretch = (room.x / room.y) * (extent("y").length / extent("x").length);
    if (
      settled &&
      this.dots.length > FEW &&
      Math.abs(Math.log(stretch)) > 0.01 &&
      stretch < 5 &&
      stretch > 0.2
    ) {
      for (const dot of this.dots) dot.x *= calm ? stretch : stretch ** 0.25;
      if (!calm) this.request();
    }
    const [x, y] = [extent("x"), extent("y")];
    const scale = Math.min(room.x / x.length, room.y / y.length, 1.5);
    const fitted = zoomIdentity
      .translate(width / 2, height / 2 + 10)
      .scale(scale)
      .translate(-x.middle, -y.middle);
    this.zooming.transform(select(this.canvas), fitted);
  }

  private draw(settled: boolean, calm: boolean): void {
    const { canvas, dots, lines } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    const sharpness = Math.min(devicePixelRatio, 2);
    const size = { width: Math.round(width * sharpness), height: Math.round(height * sharpness) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    if (this.fitting && dots.length) this.frameAll(width, height, settled, calm);
    const selected = this.hovered ?? dots.find((dot) => dot.entity.id === this.selected);
    const onPath = this.path.size > 0 && !this.hovered;
    const lit = lines.filter((line) =>
      onPath ? this.path.has(keyOf(line.link)) : line.source === selected || line.target === selected,
    );
    const ends = lit.flatMap(({ source, target }) => [source, target]);
    paint(canvas.getContext("2d")!, this.view, dots, lines, {
      lines: new Set(lit),
      dots: new Set(selected ? [selected, ...ends] : ends),
      selected,
    });
    paintColumns(canvas.getContext("2d")!, this.view, this.columns);
  }
}

/** The x that each dot is drawn towards. A column with more dots gets more room. */
function columnPlaces(columns: Dot[][], wide: number): Map<Dot, number> {
  const widths = columns.map((column) => 62 * wide * Math.sqrt(column.length + 2));
  const sum = (some: number[]) => some.reduce((total, width) => total + width, 0);
  const middle = (place: number) => sum(widths.slice(0, place)) + widths[place]! / 2 - sum(widths) / 2;
  return new Map(columns.flatMap((column, place) => column.map((dot) => [dot, middle(place)] as const)));
}
