import { useMemo } from "preact/hooks";
import { useTick, type Playback } from "../../dancer";
import { countAt, type Counting } from "../../dancer/Timeline";
import { Numerals, Speed, Transport } from "../../dancer/Transport";
import { classes } from "../../ui";
import { placeAt, type Phrase } from "./routine";

const SPEEDS = [
  { value: "0.75", label: "75%" },
  { value: "0.9", label: "90%" },
  { value: "1", label: "100%" },
];

interface Props extends Counting {
  playback: Playback;
  beats: readonly number[];
  phrase: number;
  phrases: readonly Phrase[];
}

/** Calls each figure as the music reaches it, for styles that have no dancer. */
export function Caller({ phrases, ...counting }: Props) {
  const { playback, beats, phrase } = counting;
  const steps = useMemo(() => phrases.flatMap((each) => each.steps), [phrases]);
  const place = useTick(playback, (seconds) => placeAt(steps, seconds));
  const count = useTick(playback, (seconds) => countAt(beats, seconds));
  const [step, next] = [steps[place], steps[place + 1]];
  const danced = step ? count - countAt(beats, step.start) : 0;

  return (
    <div class="dancer on-stage no-print" role="group" aria-label="The figures, in time">
      <div class="choreography-call">
        <div class="dancer-counts" aria-hidden="true">
          <Numerals count={count} phrase={phrase} />
          <small>{step && `Figure ${place + 1} of ${steps.length}`}</small>
        </div>
        <p class="choreography-figure numeral">
          {!step ? "Ready" : danced < step.counts ? step.name : "Hold"}
        </p>
        <div class="choreography-dots" aria-hidden="true">
          {Array.from({ length: step?.counts ?? 0 }, (_, own) => (
            <i class={classes(own <= danced && "on")} />
          ))}
        </div>
        <p class="choreography-cue">
          <b>{step?.timing}</b> {step?.cue}
        </p>
        <p class="choreography-next">
          {next && (
            <>
              {step ? "Next" : "First"}: <b>{next.name}</b>
            </>
          )}
        </p>
      </div>
      <Transport {...counting} />
      <div class="dancer-options">
        <Speed playback={playback} options={SPEEDS} />
      </div>
    </div>
  );
}
