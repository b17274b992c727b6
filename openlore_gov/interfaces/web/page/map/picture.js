// Which parts and calls are drawn for a place. A picture of everything would show nothing.
import { calls, isCode } from "#page/map/model.js";

/** @import { Part } from "#page/map/model.js" */
/**
 * @typedef {object} Picture
 * @property {Part} place
 * @property {Part[]} inner
 * @property {Part[]} outer
 * @property {ReturnType<typeof calls>} lines
 * @property {string[]} omissions
 */

const MAX_INNER = 48;
const MAX_SYMBOLS = 24; // Of one file. Their names are long.
const MAX_OUTER = 6;
const MAX_NEIGHBOURS = 16; // Of one symbol, on each side.
const LINES_A_PART = 1.5;

/**
 * @param {Part} place
 * @param {(part: Part) => boolean} isMarked Those come before the best connected.
 * @returns {Picture}
 */
export function picture(place, isMarked) {
  const every = calls(place).sort((a, b) => b.count - a.count);
  /** @type {Map<Part, number>} */
  const weights = new Map(place.parts.map((each) => [each, 0]));
  for (const { from, to, count } of every) {
    for (const end of [from, to]) weights.set(end, count + (weights.get(end) ?? 0));
  }
  /** @type {(part: Part) => number} */
  const weight = (part) => weights.get(part) ?? 0;
  const ranked = [...weights.keys()].sort((a, b) => weight(b) - weight(a));
  /** @type {string[]} */
  const omissions = [];
  /** @type {<Item>(items: Item[], limit: number, noun: string) => Item[]} */
  const first = (items, limit, noun) => {
    if (items.length > limit) omissions.push(`${limit} of ${items.length} ${noun}`);
    return items.slice(0, limit);
  };
  const own = ranked.filter((each) => each.parent === place);
  own.sort((a, b) => Number(isMarked(b)) - Number(isMarked(a)));
  const others = ranked.filter((each) => each.parent !== place);
  const inner = isCode(place)
    ? [
        place,
        ...first(place.callers, MAX_NEIGHBOURS, "callers"),
        ...first(place.callees, MAX_NEIGHBOURS, "callees"),
      ]
    : first(own, own.some(isCode) ? MAX_SYMBOLS : MAX_INNER, nounOf(place.parts[0]));
  const outer = isCode(place) ? [] : first(others, MAX_OUTER, `other ${nounOf(place)}`);
  const drawn = new Set([...inner, ...outer]);
  const among = every.filter(({ from, to }) => drawn.has(from) && drawn.has(to));
  const lines = strongest(among, Math.max(30, Math.round(drawn.size * LINES_A_PART)));
  if (lines.length < among.length) omissions.push(`${lines.length} of ${among.length} arrows`);
  return { place, inner: [...new Set(inner)], outer, lines, omissions };
}

/** @param {Part} part What those of its level are called. */
export const nounOf = (part) =>
  isCode(part) ? "symbols" : part.parent?.parent ? "files" : "clusters";

/**
 * Each part keeps its strongest line, so that none looks unconnected.
 * @param {Picture["lines"]} lines The strongest first.
 * @param {number} limit
 */
function strongest(lines, limit) {
  const reached = new Set();
  const needed = lines.filter(({ from, to }) => reached.size < reached.add(from).add(to).size);
  return [...new Set([...needed, ...lines])].slice(0, limit);
}
