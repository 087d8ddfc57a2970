import { signal } from "../signal";

const KEY = "dancekg.token";

export const token = signal(localStorage.getItem(KEY));
addEventListener("storage", () => token.set(localStorage.getItem(KEY)));

/** A token that a sign-in link made serves only this browser. A pasted one may be in use elsewhere. */
export const isFromLink = () => localStorage.getItem(`${KEY}.from-link`) === "true";

export function setToken(secret: string | null, { fromLink = false } = {}): void {
  localStorage.setItem(`${KEY}.from-link`, String(fromLink));
  if (secret) localStorage.setItem(KEY, secret);
  else localStorage.removeItem(KEY);
  token.set(secret);
}

export const authorization = (secret = token.get()) => ({ Authorization: `Bearer ${secret}` });
export const socketUrl = () => `${location.origin.replace(/^http/, "ws")}/graphql`;
