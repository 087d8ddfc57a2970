import { Badge } from "../../ui";
import type { Ground } from "../planner/plan";

/** A fact needs no badge. */
export function GroundBadge({ ground }: { ground: Ground }) {
  if (ground === "KNOWN") return null;
  return ground === "PREDICTED" ? <Badge tone="predicted">Predicted</Badge> : <Badge>Inferred</Badge>;
}

export function Initials({ name }: { name: string }) {
  const letters = name.split(" ").map((word) => [...word][0]);
  return (
    <span class="students-initials numeral" aria-hidden="true">
      {[letters[0], letters.length > 1 && letters.at(-1)]}
    </span>
  );
}
