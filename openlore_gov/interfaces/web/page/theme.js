// Light or dark: the system's, until the reader chooses.
import { signal } from "#page/libraries.js";
import { start } from "#page/server.js";

// An export may be shown in a sandbox, where there is no storage.
const storage = start.exported ? null : localStorage;
const system = matchMedia("(prefers-color-scheme: dark)");
export const theme = signal("");

/** @param {string | null | undefined} chosen */
function apply(chosen) {
  const name = chosen ?? (system.matches ? "dark" : "light");
  document.documentElement.dataset.theme = name;
  theme.value = name;
}

apply(storage?.getItem("theme"));
system.addEventListener("change", () => apply(storage?.getItem("theme")));

export function switchTheme() {
  apply(theme.peek() === "dark" ? "light" : "dark");
  storage?.setItem("theme", theme.peek());
}

/**
 * A colour of the style sheet, for a canvas.
 * @param {string} name
 */
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
