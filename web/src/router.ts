import { signal } from "./signal";

/** What a view is given: `#/move/move:waltz/whisk?tab=1` has the id `move:waltz/whisk`. */
export interface ViewProps {
  id: string | undefined;
  params: URLSearchParams;
}
export type Params = Record<string, string | number | null | undefined>;

function parse(): ViewProps & { view: string } {
  const [, view = "", id = "", search = ""] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  // Unlike decodeURIComponent, this does not throw on a link that was cut short.
  const decoded = new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return { view, id: decoded || undefined, params: new URLSearchParams(search) };
}

export const route = signal(parse());
addEventListener("hashchange", () => route.set(parse()));

export function href(view: string, id?: string | null, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  const link = `#/${view}${id ? `/${encodeURIComponent(id)}` : ""}${search && `?${search}`}`;
  return link.replace(/%3A|%2F/g, decodeURIComponent);
}

export function entityHref(entity: { id: string; entityClass?: string }): string {
  const isStyle = entity.entityClass ? entity.entityClass === "STYLE" : entity.id.startsWith("style:");
  return href(isStyle ? "style" : "move", entity.id);
}

export function go(link: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", link);
  route.set(parse());
}

/** Keep a view's choices in its link, without a step in the browser's history. */
export function setParams(changes: Params): void {
  const { view, id, params } = route.get();
  go(href(view, id, { ...Object.fromEntries(params), ...changes }), { replace: true });
}

/** For a view that replaces its content, and with it whatever had the focus. */
export function toTheTop(): void {
  document.querySelector("main")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}
