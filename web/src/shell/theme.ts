const KEY = "dancekg.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");
const apply = () => (document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? systemTheme());

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const other = apply() === "dark" ? "light" : "dark";
  if (other === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, other);
  apply();
}

system.addEventListener("change", apply);
apply();
