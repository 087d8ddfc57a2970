import { dataOf, unreachable } from "./client";
import { authorization } from "./session";

/** A file that the API offers at a path such as `/files/…`, which needs the token. */
export async function fetchFile(path: string): Promise<File> {
  if (new URL(path, location.href).origin !== location.origin)
    throw new Error("That file is not on this server.");
  const response = await fetch(path, { headers: authorization() }).catch(() => Promise.reject(unreachable()));
  if (!response.ok) dataOf(await response.json().catch(() => ({})), response.status);
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="(.*)"/.exec(disposition)?.[1];
  const content = await response.blob();
  return new File([content], name ?? "download", { type: content.type });
}

export function saveFile(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function download(path: string, name?: string): Promise<void> {
  const file = await fetchFile(path);
  saveFile(file, name ?? file.name);
}
