// Each step of a turn: where the foot lands, where it points, and whether it is the left.
const STEPS = [
  [70, 300, 48, false],
  [175, 178, 95, true],
  [196, 226, 118, false],
  [318, 232, 70, true],
  [420, 96, 30, false],
  [378, 72, 12, true],
] as const;

/** The footprints of a dance manual's diagram, as an ornament. */
export function FloorPattern() {
  return (
    <svg class="floor-pattern" viewBox="0 0 500 380" aria-hidden="true">
      <path class="trail" d="M-20 370C30 350 60 250 120 205S230 300 300 280S340 150 400 140S470 20 520 10" />
      {STEPS.map(([x, y, degrees, left], step) => (
        <g class="step" style={{ animationDelay: `${step * 0.16}s` }} transform={`translate(${x} ${y})`}>
          <g class={left ? "left" : "right"} transform={`rotate(${degrees}) scale(${left ? -1 : 1} 1)`}>
            <path d="M-2-40C10-40 16-26 15-12C14-2 10 4 9 13H-8C-8 4-13-4-13-17C-13-29-10-40-2-40Z" />
            <path d="M-8 19H9V29C9 41-8 41-8 29Z" />
          </g>
          <text
            x={Math.sin((degrees * Math.PI) / 180) * 16}
            y={5 - Math.cos((degrees * Math.PI) / 180) * 16}
            data-left={left}
          >
            {step + 1}
          </text>
        </g>
      ))}
    </svg>
  );
}
