import { Pause, Play } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { useTick, type Playback } from "../../dancer";
import { countAt, Timeline, type Counting } from "../../dancer/Timeline";
import { Button, classes, Segmented } from "../../ui";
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
  const playing = useTick(playback, () => playback.playing);
  const speed = useTick(playback, () => playback.speed);
  const [step, next] = [steps[place], steps[place + 1]];
  const danced = step ? count - countAt(beats, step.start) : 0;

  return (
    <div class="dancer on-stage no-print" role="group" aria-label="The figures, in time">
      <div class="choreography-call">
        <div class="dancer-counts" aria-hidden="true">
          <div>
            {Array.from({ length: phrase }, (_, own) => (
              <b class={classes("numeral", count >= 0 && own === count % phrase && "now")}>{own + 1}</b>
            ))}
          </div>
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
      <div class="dancer-transport">
        <Button
          kind="primary"
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          onClick={() => (playing ? playback.pause() : playback.play())}
        />
        <Timeline {...counting} />
      </div>
      <div class="dancer-options">
        <Segmented
          label="Speed"
          hideLabel
          options={SPEEDS}
          value={String(speed)}
          onChange={(to) => playback.setSpeed(Number(to))}
        />
      </div>
    </div>
  );
}
