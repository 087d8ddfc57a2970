import { allPages } from "./client";
import { useLoad, useQuery, type Loading } from "./hooks";

export type EntityClass = "STYLE" | "MOVE" | "SKILL" | "BODY_PART" | "FAULT" | "RESOURCE" | "CONTEXT";

export interface Entity {
  id: string;
  name: string;
  entityClass: EntityClass;
  kind: string | null;
  level: string | null;
  styles: { id: string; name: string }[];
}

/** The selection that gives an `Entity`. */
export const ENTITY = "id name entityClass kind level styles { id name }";

const CLASS_NAMES: Record<EntityClass, string> = {
  STYLE: "style",
  MOVE: "move",
  SKILL: "skill",
  BODY_PART: "body part",
  FAULT: "fault",
  RESOURCE: "resource",
  CONTEXT: "background",
};

export const kindOf = (entity: Pick<Entity, "kind" | "entityClass">) =>
  entity.kind ?? CLASS_NAMES[entity.entityClass];

/** What tells namesakes apart: "Waltz · Bronze". */
export function captionOf(entity: Entity): string {
  const kind = kindOf(entity);
  const styles = entity.styles.map((style) => style.name).slice(0, 3);
  return [kind !== "move" && kind, styles.join(", "), entity.level].filter(Boolean).join(" · ");
}

/** The entity that a link names, such as `?move=ID`. */
export function useEntity(id: string | null | undefined): Loading<Entity> {
  const query = useQuery<{ entity: Entity }>(
    id ? `query ($id: ID) { entity(id: $id) { ${ENTITY} } }` : null,
    { id },
  );
  return { ...query, data: query.data?.entity };
}

const STYLES = `query ($after: String) {
  page: entities(classes: [STYLE], first: 1000, after: $after) { nodes { ${ENTITY} } pageInfo { hasNextPage endCursor } }
}`;

export const useStyles = () => useLoad((signal) => allPages<Entity>(STYLES, {}, signal), []);
