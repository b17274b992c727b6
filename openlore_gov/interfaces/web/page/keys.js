// The keyboard. An element says which key it takes, in `aria-keyshortcuts`.
import { go } from "#page/routes.js";

export const KEYS = [
  ["1 – 5", "Go to a page"],
  ["/", "Search or filter"],
  ["j, k", "Next or previous in the list"],
  ["a, r", "Go to approve or reject. Enter then does it"],
  ["a, v, r, x", "Answer a link suggestion at once"],
  ["e", "Edit"],
  ["u", "Undo that answer, or go one level up on the map"],
  ["t", "Light or dark"],
  ["Esc", "Leave a field"],
  ["?", "These keys"],
];
const ARROWS = new Map(Object.entries({ ArrowDown: 1, ArrowUp: -1 }));
const LETTERS = new Map(Object.entries({ j: 1, k: -1 }));

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isTyping = target.matches("input, textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (isTyping && event.key === "Escape") return target.blur();
  const isInList = target.matches("[type=search], .rows a");
  const step = (isInList && ARROWS.get(event.key)) || (!isTyping && LETTERS.get(event.key));
  const keyed = isTyping ? [] : document.querySelectorAll("[aria-keyshortcuts]");
  const own = [...keyed].find((each) => each.ariaKeyShortcuts === event.key);
  if (step) move(step);
  else if (event.repeat) return;
  // One stray key never does what cannot be undone.
  else if (own instanceof HTMLElement) own[own.matches("a, .harmless") ? "click" : "focus"]();
  else return;
  event.preventDefault();
}

/** @param {number} step */
function move(step) {
  const links = [...document.querySelectorAll(".rows a")];
  const focused = links.findIndex((each) => each.matches(":focus"));
  const chosen = links.findIndex((each) => each.ariaCurrent);
  const at = chosen >= 0 ? chosen : focused;
  const next = /** @type {HTMLElement | undefined} */ (links[at + step]);
  next?.focus();
  // Unlike a click, this takes effect before the next key does.
  if (next?.closest(".split")) go(`${next.getAttribute("href")}`);
}
