import { CircleAlert, Footprints, Info, LockKeyhole, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useViewer, type Loading, type Role } from "../api";
import { signal } from "../signal";
import { Button } from "./buttons";
import type { Tone } from "./text";

/** A dancer's count-in. It shows only after a moment, so that a quick answer does not flash it. */
export function Waiting({ label = "Loading" }: { label?: string }) {
  return (
    <div class="waiting" role="status">
      <span class="count-in" aria-hidden="true">
        <i />
        <i />
        <i />
        <i />
      </span>
      <span class="sr-only">{label}</span>
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  /** What to do about it. */
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ title, icon: Icon = Footprints, action, children }: EmptyProps) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon size={26} aria-hidden="true" />
      </span>
      <p class="empty-title">{title}</p>
      {children && <div class="muted">{children}</div>}
      {action && <div class="row">{action}</div>}
    </div>
  );
}

// The API names what an old link lacks by its id, which tells a teacher nothing.
const GONE: Record<string, string> = {
  learner: "That student was erased, or is another teacher's.",
  class: "That class was deleted, or is another teacher's.",
  plan: "That plan was deleted, or is another teacher's.",
  routine: "That routine was deleted, or is another teacher's.",
  job: "That result is no longer kept, or is another teacher's. Results stay for a week.",
};

/** Nothing at all when there is no error. */
export function ErrorNote({
  error,
  retry,
}: {
  error: Error | string | null | undefined;
  retry?: () => void;
}) {
  if (!error) return null;
  const message = typeof error === "string" ? error : error.message;
  const gone = GONE[/^You have no (learner|class|plan|routine|job) '\1:/.exec(message)?.[1] ?? ""];
  return (
    <div class="note tone-bad" role="alert">
      <CircleAlert size={20} aria-hidden="true" />
      <div>{gone ?? message}</div>
      {retry && !gone && (
        <Button small onClick={retry}>
          Try again
        </Button>
      )}
    </div>
  );
}

export function Note({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`note tone-${tone}`}>
      <Info size={20} aria-hidden="true" />
      <div>{children}</div>
    </div>
  );
}

/** The wait, the error, or what `children` makes of the data. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Loading<T>;
  children: (data: T) => ComponentChildren;
}) {
  if (query.error) return <ErrorNote error={query.error} retry={query.reload} />;
  if (query.data === undefined) return query.loading ? <Waiting /> : null;
  return <>{children(query.data)}</>;
}

export function NeedsRole({ role, children }: { role: Role; children: ComponentChildren }) {
  const viewer = useViewer();
  if (viewer.can(role)) return <>{children}</>;
  const wanted = role === "learner" ? "teacher" : role;
  return (
    <Empty icon={LockKeyhole} title={`This is for ${wanted}s`}>
      {viewer.learnerId
        ? "You are signed in as a student. Your teacher can open it."
        : `You are signed in as a ${viewer.role}. Ask whoever runs DanceKG for a ${wanted}'s token.`}
    </Empty>
  );
}

const TOAST_MILLISECONDS = 4000;
const shown = signal<{ text: string } | null>(null);

/** Say briefly that something worked. An error belongs in an `ErrorNote`, which stays. */
export function toast(text: string): void {
  const own = { text };
  shown.set(own);
  setTimeout(() => shown.get() === own && shown.set(null), TOAST_MILLISECONDS);
}

export function Toasts() {
  const message = shown.use();
  return (
    <div class="toasts no-print" aria-live="polite">
      {message && <p>{message.text}</p>}
    </div>
  );
}
