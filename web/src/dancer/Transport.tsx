import { Pause, Play } from "lucide-preact";
import { Button, classes, Segmented } from "../ui";
import { useTick, type Playback } from "./playback";
import { Timeline, type Counting } from "./Timeline";

export function Transport({ playback, ...counting }: Counting & { playback: Playback }) {
  const playing = useTick(playback, () => playback.playing);
  return (
    <div class="dancer-transport">
      <Button
        kind="primary"
        icon={playing ? Pause : Play}
        label={playing ? "Pause" : "Play"}
        onClick={() => (playing ? playback.pause() : playback.play())}
      />
      <Timeline {...counting} playback={playback} />
    </div>
  );
}

export function Speed({
  playback,
  options,
}: {
  playback: Playback;
  options: { value: string; label: string }[];
}) {
  const speed = useTick(playback, () => playback.speed);
  return (
    <Segmented
      label="Speed"
      hideLabel
      options={options}
      value={String(speed)}
      onChange={(to) => playback.setSpeed(Number(to))}
    />
  );
}

/** The counts of a phrase. `count` is from 0 over the whole dance, and -1 before it. */
export function Numerals({ count, phrase }: { count: number; phrase: number }) {
  return (
    <div>
      {Array.from({ length: phrase }, (_, place) => (
        <b class={classes("numeral", count >= 0 && place === count % phrase && "now")}>{place + 1}</b>
      ))}
    </div>
  );
}
