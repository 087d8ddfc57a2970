import { useLayoutEffect, useRef } from "preact/hooks";
import { clockTime, LoadCurve } from "../ui";
import { useTick, type Playback } from "./playback";

/** Counts, from 1, to be marked under the timeline. */
export interface Mark {
  count: number;
  lastCount?: number;
}

export interface Counting {
  /** The second at which each count starts. Without it, the first performer's own beats are used. */
  beats?: readonly number[] | null;
  /** Counts in a phrase. */
  phrase?: number;
  /** The load of each count. */
  curve?: readonly (number | null)[] | null;
  ceiling?: number | null;
  marks?: readonly Mark[];
}

// An audio element lands a hair short of the time that it was sent to.
const SLACK_SECONDS = 0.005;

/** The position in `beats` of the count being danced, or -1 before the first. */
export const countAt = (beats: readonly number[], seconds: number) =>
  beats.findLastIndex((beat) => beat <= seconds + SLACK_SECONDS);

export function Timeline({
  playback,
  beats: given,
  phrase,
  curve,
  ceiling,
  marks,
}: Counting & { playback: Playback }) {
  const beats = given ?? [];
  const count = useTick(playback, (seconds) => countAt(beats, seconds));
  const second = useTick(playback, Math.floor);
  const loop = useTick(playback, () => playback.loop);
  const slider = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const follow = () => void (slider.current && (slider.current.valueAsNumber = playback.time));
    follow();
    return playback.subscribe(follow);
  }, [playback]);

  const startOf = (position: number) => beats[position] ?? 2 * (beats.at(-1) ?? 0) - (beats.at(-2) ?? 0);
  const percent = (seconds: number) =>
    (Math.min(Math.max(seconds, 0), playback.seconds) / playback.seconds) * 100;
  const stretch = (from: number, to: number) => ({
    left: `${percent(from)}%`,
    right: `${100 - percent(to)}%`,
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (event.key === " ") playback[playback.playing ? "pause" : "play"]();
    else if (step && beats.length)
      playback.seek(count + step < 0 ? 0 : startOf(countAt(beats, playback.time) + step));
    else if (step) playback.seek(playback.time + step / 4);
    else return;
    event.preventDefault();
  }

  return (
    <div class="timeline">
      {loop && loop[1] - loop[0] < playback.seconds && <i class="timeline-loop" style={stretch(...loop)} />}
      {curve && beats.length > 0 && (
        <div class="timeline-curve" style={stretch(startOf(0), startOf(curve.length))}>
          <LoadCurve curve={curve} at={count} ceiling={ceiling} phrase={phrase} />
        </div>
      )}
      {marks?.map((mark) => (
        <i
          class="timeline-mark"
          style={stretch(startOf(mark.count - 1), startOf(mark.lastCount ?? mark.count))}
        />
      ))}
      <input
        ref={slider}
        type="range"
        min={0}
        max={playback.seconds}
        step="any"
        aria-label="Position"
        aria-valuetext={count < 0 ? clockTime(second) : `Count ${count + 1} of ${beats.length}`}
        onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
