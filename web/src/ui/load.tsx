import { classes } from "./text";

const STEPS = 8;

/** Load runs from 0 to 100. */
export const loadWord = (score: number) => (score < 41.5 ? "light" : score < 62.5 ? "moderate" : "heavy");

interface MeterProps {
  score: number | null | undefined;
  /** The move has no recording, so its load was estimated. */
  estimate?: boolean;
  ceiling?: number | null;
}

export function LoadMeter({ score, estimate, ceiling }: MeterProps) {
  if (score == null) return null;
  const over = ceiling != null && score > ceiling;
  const words = [
    `Load ${Math.round(score)} of 100`,
    loadWord(score),
    estimate && "an estimate",
    over && `over the ceiling of ${Math.round(ceiling)}`,
  ];
  const label = words.filter(Boolean).join(", ");
  return (
    <span
      class={`load-meter load-${over ? "heavy" : loadWord(score)}`}
      role="img"
      aria-label={label}
      title={label}
    >
      <span>
        {Array.from({ length: STEPS }, (_, step) => (
          <i class={classes(step < Math.max(1, Math.round((score / 100) * STEPS)) && "on")} />
        ))}
      </span>
      <b>
        {estimate && "≈"}
        {Math.round(score)}
      </b>
    </span>
  );
}

interface CurveProps {
  /** The load of each count, from 0 to 100, or null where no one was seen. */
  curve: readonly (number | null)[];
  /** The position in `curve` that is being danced. */
  at?: number;
  ceiling?: number | null;
  /** Counts in a phrase. */
  phrase?: number;
  label?: string;
}

/** A bar for each count. */
export function LoadCurve({ curve, at, ceiling, phrase = 8, label = "Load by count" }: CurveProps) {
  if (!curve.length) return null;
  const peak = Math.max(...curve.map((score) => score ?? 0));
  const gap = curve.length > 96 ? 0 : 0.12;
  return (
    <svg
      class="load-curve"
      viewBox={`0 0 ${curve.length} 100`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`${label}: highest on count ${curve.indexOf(peak) + 1}, at ${Math.round(peak)} of 100`}
    >
      {curve.map((score, count) => (
        <>
          {count > 0 && count % phrase === 0 && <line class="phrase" x1={count} x2={count} y1={0} y2={100} />}
          {score !== null && (
            <rect
              class={classes(`load-${loadWord(score)}`, at !== undefined && count !== at && "other")}
              x={count + gap / 2}
              width={1 - gap}
              y={100 - Math.max(score, 3)}
              height={Math.max(score, 3)}
            />
          )}
        </>
      ))}
      {ceiling != null && (
        <line class="ceiling" x1={0} x2={curve.length} y1={100 - ceiling} y2={100 - ceiling} />
      )}
    </svg>
  );
}
