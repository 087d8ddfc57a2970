import { useLayoutEffect, useRef } from "preact/hooks";
import { useTick, type Playback } from "../../dancer";
import { countAt } from "../../dancer/Timeline";
import { classes } from "../../ui";
import type { Feedback } from "./comparison";

interface StripProps {
  feedback: Feedback;
  playback: Playback;
  beats: number[];
  onPick: (count: number) => void;
}

const toneOf = (score: number | null) =>
  score === null ? "plain" : score >= 80 ? "good" : score >= 50 ? "warn" : "bad";

/** Every count with its score. It is one stop for Tab, and the arrow keys move along it. */
export function Strip({ feedback: { counts, faults }, playback, beats, onPick }: StripProps) {
  const now = useTick(playback, (seconds) => countAt(beats, seconds) + 1);
  const stop = Math.max(now, counts[0]!.count);
  const strip = useRef<HTMLDivElement>(null);
  // A long dance scrolls within the strip. scrollIntoView would move the page too.
  useLayoutEffect(() => {
    const [box, current] = [strip.current!, strip.current!.querySelector<HTMLElement>("[aria-current]")];
    if (current) box.scrollTop = current.offsetTop - (box.clientHeight - current.offsetHeight) / 2;
  }, [now]);

  function onKeyDown(event: KeyboardEvent) {
    const button = event.target as HTMLElement;
    const next = { ArrowRight: button.nextElementSibling, ArrowLeft: button.previousElementSibling }[
      event.key
    ];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  }

  return (
    <div ref={strip} class="feedback-strip" role="toolbar" aria-label="Counts" onKeyDown={onKeyDown}>
      {counts.map(({ count, score }) => {
        const own = faults.filter((fault) => fault.count <= count && count <= fault.last_count);
        const marks = score === null ? "not seen" : `${Math.round(score)} of 100`;
        const label = [`Count ${count}`, marks, ...new Set(own.map((fault) => fault.fault))].join(", ");
        return (
          <button
            class={classes(`tone-${toneOf(score)}`, own.length > 0 && "faulty")}
            style={{ "--score": `${score ?? 0}%` }}
            aria-label={label}
            title={label}
            aria-current={count === now || undefined}
            tabIndex={count === stop ? 0 : -1}
            onClick={() => onPick(count)}
          >
            {count}
          </button>
        );
      })}
    </div>
  );
}
