import { Camera, ScanEye, Video } from "lucide-preact";
import { useState } from "preact/hooks";
import { allPages, graphql, useEntity, useLoad, useQuery, useViewer, type JobRun } from "../../api";
import { href, setParams } from "../../router";
import {
  Button,
  Card,
  DropZone,
  ErrorNote,
  Form,
  JobProgress,
  MovePicker,
  Note,
  NumberField,
  SelectField,
} from "../../ui";
import { Recorder } from "./Recorder";
import { COMPARE, type Feedback } from "./comparison";

export interface Takes {
  student?: File;
  reference?: File;
  bpm: number | null;
  dancer: number | null;
}

const LEARNERS = graphql(`
  query Learners($after: String) {
    page: learners(first: 1000, after: $after) {
      nodes {
        id
        name
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const RECORDINGS = graphql(`
  query Recordings($of: String!) {
    recordings(of: $of, first: 1) {
      nodes {
        entity {
          name
        }
      }
    }
    chart(move: $of) {
      drawn
    }
  }
`);

interface SetupProps {
  params: URLSearchParams;
  takes: Takes;
  onChange: (takes: Takes) => void;
  run: JobRun<Feedback>;
}

export function Setup({ params, takes, onChange, run }: SetupProps) {
  const [recording, setRecording] = useState<"student" | "reference">();
  const [asked, setAsked] = useState(false);
  const chosen = useEntity(params.get("move"));
  const move = chosen.data;
  const self = useViewer().learnerId;
  const learners = useLoad(self ? null : (signal) => allPages(LEARNERS, {}, signal), []).data;
  // A student who names a move means their own record, so they need not be named.
  const learner = self ? null : params.get("student");
  const recordings = useQuery(move ? RECORDINGS : null, { of: move?.id });
  const stored = recordings.data?.recordings.nodes[0]?.entity.name;
  const unrecorded = move && recordings.data && !recordings.loading && !stored;
  const charted = unrecorded && recordings.data?.chart?.drawn;
  const { student, reference, bpm, dancer } = takes;

  function lack(): string | undefined {
    if (!student) return `Drop ${self ? "your" : "the student's"} video first, or record one.`;
    if (!reference && (!params.get("move") || (unrecorded && !charted)))
      return "Choose a move that has a recording or a chart, or drop a reference.";
    if (learner && !params.get("move"))
      return "Choose the move too, so that the student's record knows what was danced.";
  }

  function compare() {
    setAsked(true);
    if (!student || lack() || run.running) return;
    const named = { [reference ? "practised" : "move"]: params.get("move") };
    run.start(COMPARE, { student, reference, bpm, dancer, learner, ...named });
  }

  return (
    <>
      <Form onSubmit={compare}>
        <div class="halves feedback-setup">
          <Card title={self ? "You" : "The student"}>
            <DropZone
              label={self ? "Drop your video" : "Drop the student's video"}
              hint="or a motion file. The video is not kept."
              icon={Video}
              chosen={student?.name}
              onFiles={([file]) => onChange({ ...takes, student: file })}
            />
            <div>
              <Button icon={Camera} onClick={() => setRecording("student")}>
                Record one now
              </Button>
            </div>
            {self && (
              <small>With a move chosen, the score goes into your record, which your teacher sees.</small>
            )}
            {learners?.length ? (
              <SelectField
                label="Student"
                none="Keep no record"
                hint="The score goes into their record, and the drills into their next lesson."
                options={learners.map(({ id, name }) => ({ value: id, label: name }))}
                value={learner ?? ""}
                onChange={(id) => setParams({ student: id })}
              />
            ) : (
              learners && (
                <small>
                  <a href={href("students")}>Add your students</a>, and each one's drills go into the next
                  lesson.
                </small>
              )
            )}
          </Card>
          <Card title="How it should go">
            <MovePicker
              label="Move"
              hint={stored && !reference && `Its recording “${stored}” is the reference.`}
              value={move ?? null}
              onChange={(entity) => setParams({ move: entity?.id })}
            />
            <ErrorNote error={chosen.error} />
            {unrecorded && !reference && (
              <Note>
                {move.name} has no recording yet{charted && ", so only the steps of its chart are judged"}.
                Drop one below for this once, or{" "}
                {self ? (
                  "ask your teacher for one"
                ) : (
                  <a href={href("import", null, { move: move.id })}>add one for good</a>
                )}
                .
              </Note>
            )}
            <DropZone
              compact
              label="Drop a reference"
              hint={stored ? "to use in its place" : "a teacher's video of the same dance"}
              chosen={reference?.name}
              onFiles={([file]) => onChange({ ...takes, reference: file })}
            />
            <div class="row">
              {!self && (
                <Button small icon={Camera} onClick={() => setRecording("reference")}>
                  Record yourself
                </Button>
              )}
              {reference && stored && (
                <Button small onClick={() => onChange({ ...takes, reference: undefined })}>
                  Use the move's recording
                </Button>
              )}
            </div>
            <details>
              <summary>Tempo, and several dancers</summary>
              <div class="fields">
                <NumberField
                  label="The reference's tempo"
                  hint="Beats a minute, with count 1 on its first frame."
                  min={20}
                  max={300}
                  step="any"
                  value={bpm}
                  onChange={(bpm) => onChange({ ...takes, bpm })}
                />
                <NumberField
                  label="Which dancer"
                  hint="In the student's video, counted from the left."
                  min={1}
                  value={dancer}
                  onChange={(dancer) => onChange({ ...takes, dancer })}
                />
              </div>
            </details>
          </Card>
        </div>
        <ErrorNote error={asked ? lack() : null} />
        <JobProgress run={run} label="Comparing" />
        <div>
          <Button submit kind="primary" icon={ScanEye} busy={run.running}>
            Compare
          </Button>
        </div>
      </Form>
      {recording && (
        <Recorder
          onRecorded={(file) => (onChange({ ...takes, [recording]: file }), setRecording(undefined))}
          onClose={() => setRecording(undefined)}
        />
      )}
    </>
  );
}
