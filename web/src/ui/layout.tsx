import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { classes } from "./text";

interface PageProps {
  title: string;
  /** A short line above the title, such as the way back. */
  eyebrow?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  width?: "narrow" | "wide";
  class?: string;
  children?: ComponentChildren;
}

export function useTitle(title: string): void {
  useLayoutEffect(() => void (document.title = `${title} · DanceKG`), [title]);
}

export function Page({ title, eyebrow, lead, actions, width, children, ...rest }: PageProps) {
  useTitle(title);
  return (
    <div class={classes("page", width, rest.class)}>
      <header class="page-head">
        <div>
          {eyebrow && <div class="eyebrow">{eyebrow}</div>}
          <h1>{title}</h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {actions && <div class="row no-print">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: ComponentChildren;
  actions?: ComponentChildren;
  /** A heading and its content, with no box. */
  bare?: boolean;
  class?: string;
  children?: ComponentChildren;
}

export function Card({ title, actions, bare, children, ...rest }: CardProps) {
  const id = useId();
  return (
    <section class={classes(bare ? "section" : "card", rest.class)} aria-labelledby={title ? id : undefined}>
      {(title || actions) && (
        <div class="card-head">
          {title && <h2 id={id}>{title}</h2>}
          {actions && <div class="row no-print">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}
