import { ENTITY, useQuery, type Entity } from "../../api";
import type { Direction, Relation } from "../../relations";

export type Properties = Record<string, unknown>;

export type BriefLoad = { score: number; estimated: boolean } | null;

export interface Link {
  relation: Relation;
  direction: Direction;
  allowed: boolean;
  entity: Entity;
}

export interface Fault {
  cue: string | null;
  entity: Pick<Entity, "id" | "name"> & {
    description: string | null;
    drills: { nodes: { entity: Entity }[] };
  };
}

export interface Resource {
  relation?: Relation;
  properties: Properties;
  entity: Pick<Entity, "id" | "name" | "kind"> & { properties: Properties };
}

export interface Details extends Entity {
  aliases: string[];
  description: string | null;
  timing: string | null;
  cue: string | null;
  sources: string[];
  properties: Properties;
  links: { totalCount: number; nodes: Link[] };
  faults: { nodes: Fault[] };
  resources: { nodes: Resource[] };
}

const DETAILS = `query ($id: ID!, $linked: [EntityClass!]) {
  entity(id: $id) {
    ${ENTITY} aliases description timing cue sources properties
    links: neighbours(classes: $linked, first: 400) {
      totalCount nodes { relation direction allowed entity { ${ENTITY} } }
    }
    faults: neighbours(relations: [HAS_FAULT], direction: OUT) {
      nodes { cue entity { id name description
        drills: neighbours(relations: [CORRECTS], classes: [MOVE], first: 3) { nodes { entity { id name } } }
      } }
    }
    resources: neighbours(relations: [TEACHES, CORRECTS, RELATED_TO], classes: [RESOURCE], first: 200) {
      nodes { relation properties entity { id name kind properties } }
    }
  }
}`;

/** A style's page lists its moves in its own way. */
export function useDetails(id: string | undefined, { withMoves = true } = {}) {
  const linked = ["STYLE", "SKILL", "BODY_PART", "FAULT", "CONTEXT", ...(withMoves ? ["MOVE"] : [])];
  return useQuery<{ entity: Details }>(DETAILS, { id: id ?? "", linked });
}

/** A property as words. A curator may have put anything there. */
export const asText = (value: unknown): string =>
  Array.isArray(value)
    ? value.join(", ")
    : value === true
      ? "yes"
      : value === false
        ? "no"
        : String(value ?? "");
