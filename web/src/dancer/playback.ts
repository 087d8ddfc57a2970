import { useLayoutEffect, useMemo, useState } from "preact/hooks";

export type Span = readonly [from: number, to: number];

/** A clock that can be played, slowed and looped. Given an audio or video element, it follows and drives that. */
export class Playback {
  readonly seconds: number;
  playing = false;
  speed = 1;
  /** The part that repeats. */
  loop: Span | null;
  private own = 0;
  private frame = 0;
  private readonly media: HTMLMediaElement | null;
  private readonly listeners = new Set<() => void>();

  constructor(seconds: number, media: HTMLMediaElement | null = null) {
    this.seconds = seconds;
    this.media = media;
    this.loop = media ? null : [0, seconds];
  }

  get time(): number {
    return this.media ? this.media.currentTime : this.own;
  }

  /** `listener` is called on each frame while playing, and after any other change. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  play(): void {
    const [from, to] = this.loop ?? [0, this.seconds];
    if (this.time < from || this.time >= to || this.media?.ended) this.seek(from);
    // A browser may refuse, as when it cannot decode the file. The button then stays on Play.
    if (this.media) this.media.play().catch(() => this.setPlaying(false));
    else this.setPlaying(true);
  }

  pause(): void {
    this.media?.pause();
    this.setPlaying(false);
  }

  /** Going outside a looped part ends its loop. */
  seek(seconds: number): void {
    this.own = Math.min(Math.max(seconds, 0), this.seconds);
    if (this.loop && (this.own < this.loop[0] || this.own > this.loop[1])) this.loop = null;
    if (this.media) this.media.currentTime = this.own;
    this.tell();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.media) this.media.playbackRate = speed;
    this.tell();
  }

  setLoop(span: Span | null): void {
    this.loop = span && [Math.max(span[0], 0), Math.min(span[1], this.seconds)];
    this.tell();
  }

  /** Start following the media element. What it returns stops the clock. */
  attach(): () => void {
    const stop = new AbortController();
    const on = (event: string, act: () => void) =>
      this.media?.addEventListener(event, act, { signal: stop.signal });
    on("play", () => this.setPlaying(true));
    on("pause", () => (this.media?.ended && this.loop ? this.play() : this.setPlaying(false)));
    on("seeked", () => this.tell());
    this.speed = this.media?.playbackRate ?? 1;
    if (this.media?.paused === false) this.setPlaying(true);
    return () => (stop.abort(), this.setPlaying(false));
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    cancelAnimationFrame(this.frame);
    let last: number | undefined;
    const step = (now: number) => {
      this.frame = requestAnimationFrame(step);
      this.own += ((now - (last ?? now)) / 1000) * this.speed;
      last = now;
      if (this.time < (this.loop?.[1] ?? this.seconds)) this.tell();
      else if (this.loop) this.seek(this.loop[0]);
      else (this.pause(), this.seek(this.seconds));
    };
    if (playing) this.frame = requestAnimationFrame(step);
    this.tell();
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}

export function usePlayback(seconds: number, media?: HTMLMediaElement | null): Playback {
  const playback = useMemo(() => new Playback(seconds, media), [seconds, media]);
  useLayoutEffect(() => playback.attach(), [playback]);
  return playback;
}

/** What `pick` makes of the time. The component is drawn again only when that changes. */
export function useTick<T>(playback: Playback, pick: (seconds: number) => T): T {
  const value = pick(playback.time);
  const [, redraw] = useState({});
  useLayoutEffect(() => playback.subscribe(() => Object.is(pick(playback.time), value) || redraw({})));
  return value;
}
