import { Dumbbell } from "lucide-preact";
import type { Entity } from "../../api";
import { byHeading } from "../../relations";
import { entityHref, href } from "../../router";
import { Capped, Card, EntityLink, plural } from "../../ui";
import type { Details, Fault, Link } from "./data";

// These have a place of their own on the page.
const isShownElsewhere = ({ relation, direction }: Link) =>
  direction === "OUT" && ["FOLLOWED_BY", "HAS_FAULT", "BELONGS_TO_STYLE"].includes(relation);

export function Links({ entity }: { entity: Details }) {
  const { nodes, totalCount } = entity.links;
  const groups = byHeading(nodes.filter((link) => !isShownElsewhere(link)));
  if (!groups.length) return null;
  const own = new Set([entity.id, ...entity.styles.map((style) => style.id)]);
  const foreignStyle = (other: Entity) =>
    other.styles.some(({ id }) => own.has(id)) ? undefined : other.styles[0]?.name;
  return (
    <Card>
      {groups.map(([heading, links]) => (
        <div key={heading} class="stack tight">
          <h2 class="move-heading">{heading}</h2>
          <Capped items={links} first={12}>
            {(shown) => (
              <div class="row move-chips">
                {shown.map(({ entity: other, relation, allowed }) => (
                  <a class="chip" href={entityHref(other)}>
                    {other.name}
                    {foreignStyle(other) && <small>{foreignStyle(other)}</small>}
                    {relation === "FOLLOWED_BY" && !allowed && <small>not in a syllabus</small>}
                  </a>
                ))}
              </div>
            )}
          </Capped>
        </div>
      ))}
      {totalCount > nodes.length && (
        <a href={href("explore", entity.id)}>See all {plural(totalCount, "link")} on the map</a>
      )}
    </Card>
  );
}

export function Faults({ faults }: { faults: Fault[] }) {
  if (!faults.length) return null;
  return (
    <Card title="Watch for">
      <ul class="list">
        {faults.map(({ entity, cue }) => (
          <li key={entity.id} class="stack tight">
            <p>
              <b>
                <EntityLink entity={entity} />
              </b>{" "}
              <span class="muted">{entity.description}</span>
            </p>
            {cue && <q class="move-say">{cue}</q>}
            {entity.drills.nodes.length > 0 && (
              <div class="row move-chips">
                {entity.drills.nodes.map(({ entity: drill }) => (
                  <a class="chip" href={entityHref(drill)}>
                    <Dumbbell size={15} role="img" aria-label="Drill:" /> {drill.name}
                  </a>
                ))}
              </div>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
