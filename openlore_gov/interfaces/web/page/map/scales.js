// What the map can be coloured by.
import { plain } from "#page/map/model.js";

/** @import { Code, Part } from "#page/map/model.js" */
/** @import { Finding } from "#page/shapes.js" */
/**
 * @typedef {object} Scale
 * @property {[label: string, colour: string][]} levels The least remarkable first.
 * @property {(code: Code) => number} level
 */

export const TITLES = {
  coverage: "Spec coverage",
  drift: "Drift",
  complexity: "Complexity",
  risk: "Risk",
};
const [FILE, MODULE] = ["<file>", "<module>"];
const HEAT = ["idle", "yellow", "orange", "red"];

/**
 * @param {string} name
 * @param {Finding[]} findings
 * @returns {Scale}
 */
export function scale(name, findings) {
  const byPath = Map.groupBy(findings, (each) => each.path);
  /** @type {Record<string, Scale>} */
  const scales = {
    coverage: {
      levels: [
        ["No link", "idle"],
        ["Advisory", "blue"],
        ["Can block", "green"],
      ],
      level: (code) => code.coverage,
    },
    drift: {
      levels: [
        ["No link", "idle"],
        ["No drift", "green"],
        ["Acknowledged", "blue"],
        ["Drifted", "red"],
      ],
      level(code) {
        const own = (byPath.get(code.parent.name) ?? []).filter((each) => concerns(each, code));
        return Math.max(code.coverage ? 1 : 0, ...own.map((each) => (each.isCleared ? 2 : 3)));
      },
    },
    complexity: {
      levels: ["Under 5", "5 to 9", "10 to 19", "20 or more"].map((x, at) => [x, HEAT[at]]),
      level: (code) => [5, 10, 20].filter((each) => code.complexity >= each).length,
    },
    risk: {
      levels: ["Low", "Medium", "High", "Critical"].map((x, at) => [x, HEAT[at]]),
      level: (code) => [20, 45, 70].filter((each) => code.risk > each).length,
    },
  };
  return scales[name];
}

/**
 * @param {Finding} finding
 * @param {Code} code
 */
export function concerns(finding, code) {
  const hasChanged = finding.kind === "gap" || (finding.kind === "contradiction" && finding.symbol);
  const names = hasChanged ? finding.changed : [finding.symbol ?? FILE];
  const own = names.map((name) => (name === MODULE ? "" : plain(name)));
  const isNamed = own.includes(FILE) || own.includes(plain(code.symbol));
  // These kinds are reminders about a changed file, and say nothing of its symbols.
  const isReminder = finding.kind === "adr-gap" || finding.kind === "affected";
  return finding.path === code.parent.name && isNamed && !isReminder;
}

/**
 * How many of a part's symbols are at each level.
 * @param {Scale} by
 * @param {Part} part
 */
export function tally(by, part) {
  const counts = by.levels.map(() => 0);
  for (const code of part.symbols) counts[by.level(code)] += 1;
  return counts;
}

/**
 * Shares that add up to 100, in which one symbol among thousands can still be seen.
 * @param {number[]} counts
 */
export function shares(counts) {
  const least = counts.reduce((a, b) => a + b) * 0.05;
  const raised = counts.map((count) => count && Math.max(count, least));
  const total = raised.reduce((a, b) => a + b);
  return raised.map((each) => (100 * each) / total);
}
