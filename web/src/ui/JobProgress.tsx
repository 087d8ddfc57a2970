import type { JobRun } from "../api";
import { Button } from "./buttons";
import { ErrorNote } from "./states";
import { classes } from "./text";

/** Without a share, it sweeps. */
export function ProgressBar({ label, share }: { label: string; share?: number | null }) {
  const percent = share == null ? undefined : Math.round(share * 100);
  return (
    <div
      class={classes("progress", share == null && "unknown")}
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
    >
      <i style={share == null ? undefined : { width: `${percent}%` }} />
    </div>
  );
}

/** A job's stage, progress and Cancel while it runs; its error if it fails; otherwise nothing. */
export function JobProgress({ run, label = "Working" }: { run: JobRun<unknown>; label?: string }) {
  if (!run.running) return <ErrorNote error={run.error} />;
  const uploading = !run.job && run.uploaded !== undefined && run.uploaded < 1;
  const stage = uploading
    ? "Uploading"
    : run.job?.status === "WAITING"
      ? "Waiting for its turn"
      : (run.job?.stage ?? label);
  return (
    <div class="job-progress">
      <span role="status">{stage}…</span>
      <Button kind="quiet" small onClick={run.cancel}>
        Cancel
      </Button>
      <ProgressBar label={label} share={uploading ? run.uploaded : run.job?.progress} />
      <ErrorNote error={run.error} />
    </div>
  );
}
