import type { ComponentChildren } from "preact";
import { entityHref } from "../router";

export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const sentenceCase = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** 75 gives "1:15". */
export const clockTime = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** An address from the graph is a link only if it is http or https. */
export function webAddress(value: unknown): string | undefined {
  return typeof value === "string" && /^https?:\/\/\S+$/i.test(value) && URL.canParse(value)
    ? value
    : undefined;
}

export function OutsideLink({ url, children }: { url: unknown; children: ComponentChildren }) {
  const address = webAddress(url);
  if (!address) return <>{children}</>;
  return (
    <a href={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

export function EntityLink({ entity }: { entity: { id: string; name: string; entityClass?: string } }) {
  return <a href={entityHref(entity)}>{entity.name}</a>;
}

/** `predicted` is dashed violet everywhere, so that a prediction never looks like a fact. */
export type Tone = "plain" | "accent" | "good" | "warn" | "bad" | "predicted";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge tone-${tone}`}>{children}</span>;
}
