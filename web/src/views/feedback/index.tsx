import { RotateCcw } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useJob } from "../../api";
import { go, href, toTheTop, type ViewProps } from "../../router";
import { Button, ErrorNote, NeedsRole, Page } from "../../ui";
import "./feedback.css";
import { Result } from "./Result";
import type { Feedback } from "./comparison";
import { Setup, type Takes } from "./Setup";

export default function FeedbackView({ params }: ViewProps) {
  const [takes, setTakes] = useState<Takes>({ bpm: null, dancer: null });
  const run = useJob<Feedback>();
  // The server keeps no video, so only the comparison that this page started last can play one.
  const started = useRef<{ job: string; takes: Takes }>(undefined);
  const [job, running] = [params.get("job"), run.job?.id];
  const link = (job?: string) =>
    href("feedback", null, { move: params.get("move"), student: params.get("student"), job });

  useLayoutEffect(() => {
    if (!job) run.reset();
    else if (job !== running) run.follow(job);
  }, [job]);
  useLayoutEffect(() => {
    if (!running || running === job) return;
    started.current = { job: running, takes };
    go(link(running), { replace: Boolean(job) });
  }, [running]);

  const feedback = run.result?.alignment ? run.result : undefined;
  useLayoutEffect(() => void (feedback && toTheTop()), [feedback]);
  return (
    <Page
      title="Feedback"
      lead={
        feedback
          ? `${feedback.student}, against ${feedback.reference}`
          : "See on which count a student goes wrong, and the drill that mends it."
      }
      actions={
        feedback && (
          <Button icon={RotateCcw} href={link()} onClick={() => setTakes({ ...takes, student: undefined })}>
            Another try
          </Button>
        )
      }
    >
      <NeedsRole role="learner">
        {run.result && !feedback && <ErrorNote error="That job is no comparison. Start a new one below." />}
        {feedback ? (
          <Result
            key={job}
            feedback={feedback}
            move={feedback.recorded?.move ?? params.get("move")}
            takes={started.current?.job === job ? started.current.takes : undefined}
          />
        ) : (
          <Setup params={params} takes={takes} onChange={setTakes} run={run} />
        )}
      </NeedsRole>
    </Page>
  );
}
