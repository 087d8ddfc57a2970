import { signal } from "../signal";

const KEY = "dancekg.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

export const theme = signal("");

function apply(): void {
  theme.set((document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? systemTheme()));
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const other = theme.get() === "dark" ? "light" : "dark";
  if (other === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, other);
  apply();
}

system.addEventListener("change", apply);
apply();
