// Where the reader is. All of it is in the address, as `#/page?name=value`.
import { signal } from "#page/libraries.js";

/** @typedef {Record<string, string | null | undefined>} Given */

function read() {
  const [, page = "", query = ""] = location.hash.match(/^#\/?([^?]*)\??(.*)/) ?? [];
  return { page, given: /** @type {Given} */ (Object.fromEntries(new URLSearchParams(query))) };
}

export const route = signal(read());
addEventListener("hashchange", () => {
  route.value = read();
});

/**
 * @param {string} page
 * @param {Given} given
 */
export function address(page, given = {}) {
  const pairs = /** @type {string[][]} */ (Object.entries(given).filter(([, x]) => x != null));
  const query = `${new URLSearchParams(pairs)}`.replaceAll("%2F", "/");
  return `#/${page}${query && "?"}${query}`;
}

/** @param {string} to */
export function go(to, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  route.value = read();
}

/**
 * @param {string} file
 * @param {string | null} [symbol]
 */
export const codeAddress = (file, symbol) => address("map", { file, symbol: symbol || null });

/**
 * @param {string} spec
 * @param {string | null} [requirement]
 */
export const specAddress = (spec, requirement) =>
  address("specs", { spec, requirement: requirement || null });

/** @param {string} id Of a decision, or an ADR's path. */
export const timelineAddress = (id) => address("decisions", { show: "timeline", id });
