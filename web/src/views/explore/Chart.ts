import { drag } from "d3-drag";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { pointer, select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { keyOf, type Graph } from "./graph";
import { paint, type Dot, type Line } from "./painting";

// The layout is worked out in slices this long, between which the page answers.
const SLICE_MILLISECONDS = 10;
const CROWD = 300;
const REACH_PIXELS = 22;
const MARGIN_PIXELS = 56;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface Handlers {
  onSelect: (id: string | null) => void;
  onOpen: (id: string) => void;
}

/** The graph on a canvas: laid out by forces, and panned, zoomed and dragged by pointer or touch. */
export class Chart {
  private dots: Dot[] = [];
  private lines: Line[] = [];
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

  /** What was there before keeps its place, and what is new starts beside what it links to. */
  show({ nodes, links }: Graph): void {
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
    let placed = 0;
    for (const dot of this.dots.toSorted((one, other) => degree(other) - degree(one))) {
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
      .force("x", forceX().strength(0.06 / wide))
      .force("y", forceY().strength(0.06 * wide))
      .alphaDecay(crowded ? 0.12 : 0.02);
    if (changed) this.forces.alpha(old.size ? 0.6 : 1);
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
      if (!isMoving() || !calm) this.draw();
      this.canvas.dataset.settled = isMoving() ? "" : String(this.dots.length);
    });
  }

  private draw(): void {
    const { canvas, dots, lines } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    const sharpness = Math.min(devicePixelRatio, 2);
    const size = { width: Math.round(width * sharpness), height: Math.round(height * sharpness) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    if (this.fitting && dots.length) {
      const extent = (axis: "x" | "y") =>
        dots.reduce<[number, number]>(
          ([low, high], dot) => [Math.min(low, dot[axis]), Math.max(high, dot[axis])],
          [Infinity, -Infinity],
        );
      const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
      const scale = Math.min(
        (width - 2 * MARGIN_PIXELS) / (right - left),
        (height - 2 * MARGIN_PIXELS) / (bottom - top),
        1.5,
      );
      const fitted = zoomIdentity
        .translate(width / 2, height / 2)
        .scale(scale)
        .translate(-(left + right) / 2, -(top + bottom) / 2);
      this.zooming.transform(select(canvas), fitted);
    }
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
  }
}
