import { classes, plural } from "../../ui";
import { minutesOf, rowId, SECTIONS, type Row } from "./plan";

/** Time runs to the right and load upwards. The list below says the same, and takes the keyboard. */
export function Timeline({ rows, minutes, ceiling }: { rows: Row[]; minutes: number; ceiling: number }) {
  const span = Math.max(minutes, minutesOf(rows));
  const peak = Math.max(0, ...rows.map((row) => row.load ?? 0));
  const top = Math.max(ceiling, peak) * 1.16;
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const step = span > 120 ? 30 : span > 60 ? 15 : span > 20 ? 10 : 5;
  const ticks = Array.from({ length: Math.ceil((span - step / 2) / step) }, (_, at) => at * step);
  const label = `Load over ${plural(span, "minute")}: at most ${Math.round(peak)}, with a ceiling of ${Math.round(ceiling)}`;
  return (
    <figure class="planner-timeline" role="img" aria-label={label}>
      <div class="planner-bars">
        {rows.map((row) => (
          <div
            key={row.key}
            class={classes(`planner-${row.section}`, (row.load ?? 0) > ceiling && "planner-over")}
            style={{ width: share(row.minutes, span), height: share(Math.max(row.load ?? 0, top / 50), top) }}
            title={`${SECTIONS[row.section]}: ${row.name}, ${plural(row.minutes, "minute")}`}
            onClick={() => document.getElementById(rowId(row))?.scrollIntoView({ block: "center" })}
          >
            {row.load ? <b>{Math.round(row.load)}</b> : null}
            {(row.load ?? 0) / top > 0.25 && <span>{row.name}</span>}
          </div>
        ))}
        <p class="planner-ceiling" style={{ bottom: share(ceiling, top) }}>
          Load ceiling {Math.round(ceiling)}
        </p>
        {span > minutes && <i class="planner-overrun" style={{ left: share(minutes, span) }} />}
      </div>
      <div class="planner-ticks">
        {ticks.map((tick) => (
          <small key={tick} style={{ left: share(tick, span) }}>
            {tick}
          </small>
        ))}
        <small>{span} min</small>
      </div>
    </figure>
  );
}
