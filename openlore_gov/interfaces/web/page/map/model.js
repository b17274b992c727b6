// The program as clusters of files of symbols, and what each level of it connects to.
import { address, codeAddress } from "#page/routes.js";

/** @import { Answers } from "#page/shapes.js" */
/**
 * @typedef {object} Part A cluster, a file or a symbol.
 * @property {string} to Its address.
 * @property {string} name
 * @property {Part} [parent]
 * @property {Part[]} parts
 * @property {Code[]} symbols All that are in it.
 *
 * @typedef {object} Facts
 * @property {string} symbol Empty for the code outside of any.
 * @property {string} kind
 * @property {number} lines
 * @property {number} complexity
 * @property {number} risk
 * @property {number} coverage
 * @property {Code[]} callers
 * @property {Code[]} callees
 *
 * @typedef {Part & Facts & {parent: Part & {parent: Part}}} Code
 * @typedef {{root: Part, files: Part[], byAddress: Map<string, Part>}} Model
 */

/** @param {string} symbol Without the numbers that tell overloads apart. */
export const plain = (symbol) => symbol.replace(/#\d+|`\d+/g, "");

/**
 * @param {Answers["map"]} map
 * @returns {Model}
 */
export function build(map) {
  /** @type {Map<string, Part>} */
  const byAddress = new Map();
  /** @type {(to: string, name: string, parent?: Part) => Part} */
  const add = (to, name, parent) => {
    const part = { to, name, parent, parts: [], symbols: [] };
    parent?.parts.push(part);
    byAddress.set(to, part);
    return part;
  };
  const root = add(address("map"), "All clusters");
  /** @type {Part[]} */
  const files = [];
  for (const { name, files: own } of map.clusters) {
    const cluster = add(address("map", { cluster: name }), name, root);
    for (const at of own) files[at] = add(codeAddress(map.files[at]), map.files[at], cluster);
  }
  const symbols = map.symbols.map(([at, symbol, kind, line, end, complexity, risk, coverage]) => {
    const to = address("map", { file: map.files[at], symbol });
    const facts = { symbol, kind, lines: end - line + 1, complexity, risk, coverage };
    const part = add(to, plain(symbol) || "(top level)", files[at]);
    return /** @type {Code} */ (Object.assign(part, facts, { callers: [], callees: [] }));
  });
  symbols.forEach((code, at) => {
    for (const holder of lineage(code)) holder.symbols.push(code);
    code.callees = map.calls[at].map((other) => symbols[other]);
    for (const callee of code.callees) callee.callers.push(code);
  });
  return { root, files, byAddress };
}

/**
 * From the root down to it.
 * @param {Part} part
 * @returns {Part[]}
 */
export const lineage = (part) => (part.parent ? [...lineage(part.parent), part] : [part]);

/**
 * @param {Part} part
 * @returns {part is Code}
 */
export const isCode = (part) => "callers" in part;

/**
 * The calls from, to and within a part, summed. An end that is outside stands for its whole file
 * or cluster, unless the part is one symbol.
 * @param {Part} place
 * @returns {{from: Part, to: Part, count: number}[]}
 */
export function calls(place) {
  const depth = lineage(place).length - 1;
  /** @param {Code} code */
  const standIn = (code) => {
    const line = lineage(code);
    return line[line[depth] === place && !isCode(place) ? depth + 1 : depth];
  };
  const inside = new Set(place.symbols);
  const sums = new Map();
  for (const code of place.symbols) {
    const outer = code.callers.filter((each) => !inside.has(each));
    for (const pair of [...code.callees.map((x) => [code, x]), ...outer.map((x) => [x, code])]) {
      const [from, to] = pair.map(standIn);
      const key = `${from.to} ${to.to}`;
      if (from !== to) sums.set(key, { from, to, count: 1 + (sums.get(key)?.count ?? 0) });
    }
  }
  return [...sums.values()];
}

/**
 * What has every word in its name or its file's, the closest name first.
 * @param {Model} model
 * @param {string} text
 */
export function search(model, text) {
  const words = text
    .toLowerCase()
    .split(/\s+|::/)
    .filter(Boolean);
  const named = model.root.symbols.filter((each) => each.symbol);
  const found = [...named, ...model.files, ...model.root.parts].flatMap((part) => {
    const name = part.name.toLowerCase();
    const whole = isCode(part) ? `${part.parent.name.toLowerCase()} ${name}` : name;
    const last = name.slice(name.lastIndexOf(isCode(part) ? "." : "/") + 1);
    const fits = words.map((x) => [last === x, last.startsWith(x), name.includes(x)].indexOf(true));
    const rank = Math.min(...fits.filter((each) => each >= 0));
    return rank < Infinity && words.every((x) => whole.includes(x)) ? [{ part, rank }] : [];
  });
  found.sort((a, b) => a.rank - b.rank || a.part.name.length - b.part.name.length);
  return found.map((each) => each.part);
}
