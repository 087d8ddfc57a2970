import { useLayoutEffect, useState } from "preact/hooks";
import { useJob, useQuery, useViewer } from "../../api";
import { Badge, Button, Card, Dialog, JobProgress, Loaded, plural, toast } from "../../ui";
import { Changes } from "./Changes";
import type { Summary } from "./result";

interface Source {
  id: string;
  credit: string;
  entities: number;
  links: number;
  yours: boolean;
}

const SOURCES = "{ sources { id credit entities links yours } }";
const WITHDRAW = "mutation ($id: ID!, $dryRun: Boolean!) { withdrawSource(id: $id, dryRun: $dryRun) { id } }";

/** `syllabus:bronze.xlsx` is a syllabus called bronze.xlsx. */
export function nameOfSource(id: string): string {
  return NAMES[id] ?? id.slice(id.indexOf(":") + 1);
}

const NAMES: Record<string, string> = {
  starter: "The starter curriculum",
  aistpp: "AIST++",
  dbpedia: "DBpedia",
  motion: "Recordings",
  model: "The model",
  practice: "Practised sequences",
  "motion:labels": "The moves that recordings show",
  "motion:styles": "The styles of recordings",
  "motion:phrases": "Phrases that recur in recordings",
  "curator:review": "Facts accepted in review",
};
const KINDS: Record<string, string> = {
  syllabus: "Syllabus",
  textbook: "Book",
  youtube: "Videos",
  rdf: "RDF",
  dbpedia: "DBpedia",
};

/** `version` changes when an import has ended. */
export function Sources({ version }: { version: unknown }) {
  const query = useQuery<{ sources: Source[] }>(SOURCES);
  useLayoutEffect(() => void (version && query.reload()), [version]);
  const [leaving, setLeaving] = useState<string>();
  const isCurator = useViewer().can("curator");
  return (
    <Card title="Sources">
      <Loaded query={query}>
        {({ sources }) =>
          sources.length ? (
            <ul class="list">
              {[...sources]
                .sort((a, b) => Number(b.yours) - Number(a.yours))
                .map((source) => (
                  <li key={source.id} class="import-source">
                    <div class="grow">
                      <b>{nameOfSource(source.id)}</b> {source.yours && <Badge tone="accent">Yours</Badge>}
                      <small>
                        {[
                          source.id.includes(":") && KINDS[source.id.split(":")[0]!],
                          plural(source.entities, "entry", "entries"),
                          plural(source.links, "link"),
                        ]
                          .filter(Boolean)
                          .join(" · ")}
                      </small>
                      {source.credit && <small>{source.credit}</small>}
                    </div>
                    {(isCurator || source.yours) && (
                      <Button
                        small
                        label={`Withdraw ${nameOfSource(source.id)}`}
                        onClick={() => setLeaving(source.id)}
                      >
                        Withdraw
                      </Button>
                    )}
                  </li>
                ))}
            </ul>
          ) : (
            <p class="muted">None yet. Each file that you import is listed here, and can be taken back.</p>
          )
        }
      </Loaded>
      {leaving && <Withdrawal id={leaving} onClose={() => (setLeaving(undefined), query.reload())} />}
    </Card>
  );
}

function Withdrawal({ id, onClose }: { id: string; onClose: () => void }) {
  const preview = useJob<Summary>();
  const real = useJob<Summary>();
  useLayoutEffect(() => void preview.start(WITHDRAW, { id, dryRun: true }), [id]);

  async function withdraw() {
    if (!(await real.start(WITHDRAW, { id, dryRun: false }))) return;
    toast(`${nameOfSource(id)} is withdrawn.`);
    onClose();
  }

  return (
    <Dialog title={`Withdraw ${nameOfSource(id)}?`} onClose={onClose}>
      <p class="muted">What only this source says is removed. Whatever you edited or linked to stays.</p>
      <JobProgress run={preview} label="Looking at what would go" />
      {preview.result && <Changes summary={preview.result} />}
      <JobProgress run={real} label="Withdrawing" />
      {!real.running && (
        <div class="row import-confirm">
          <Button kind="danger" disabled={preview.running} onClick={withdraw}>
            Withdraw it
          </Button>
          <Button kind="quiet" onClick={onClose}>
            Keep it
          </Button>
        </div>
      )}
    </Dialog>
  );
}
