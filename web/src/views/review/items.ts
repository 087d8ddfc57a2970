import { ENTITY, type Entity } from "../../api";

export type Status = "PENDING" | "ACCEPTED" | "REJECTED";
export type Kind = "LINK" | "ENTITY" | "DUPLICATE";

export interface Review {
  id: number;
  kind: Kind;
  statement: string;
  reason: string;
  evidence: string | null;
  confidence: number;
  source: string;
  entities: Entity[];
}

export interface Reviews {
  reviews: { totalCount: number; nodes: Review[]; pageInfo: { hasNextPage: boolean; endCursor: string } };
}

export const REVIEWS = `query ($status: ReviewStatus!, $kind: ReviewKind, $after: String) {
  reviews(status: $status, kind: $kind, first: 30, after: $after) {
    totalCount
    pageInfo { hasNextPage endCursor }
    nodes { id kind statement reason evidence confidence source entities { ${ENTITY} } }
  }
}`;

export const KIND_NAMES: Record<Kind, string> = {
  LINK: "A link",
  ENTITY: "Something new",
  DUPLICATE: "A possible duplicate",
};

export const percent = (share: number) => `${Math.round(share * 100)}%`;
