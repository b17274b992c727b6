// Finding the evidence for a link in the code, to mark it and to scroll to it.

/** @import { Traces } from "#page/shapes.js" */
/** @typedef {{text: string, trace?: number, isStrong?: boolean}} Piece `trace` says what it matches. */

const WINDOW = 8; // Lines that a reader takes in together.
const MAX_PLACES = 9;
const STRONG_WEIGHT = 4; // Of a name, a string or a citation, against a shared word.

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** @param {string} word In lower case. It matches a whole part of a name: `maxAge` has "age". */
function partPattern(word) {
  const [lower, upper] = [escaped(word), escaped(word.toUpperCase())];
  const capital = escaped(word[0].toUpperCase() + word.slice(1));
  return `(?:(?<![A-Za-z])${lower}|${capital})(?![a-z])|(?<![A-Z])${upper}(?![A-Z])`;
}

/**
 * Each line in pieces, of which those with a `trace` are to be marked.
 * @param {string[]} lines
 * @param {number} first The number of the first line.
 * @param {Traces} traces
 * @returns {Piece[][]}
 */
export function inPieces(lines, first, { phrases, words, lines: citing }) {
  const patterns = [
    ...phrases.map(escaped),
    ...words.map((forms) => forms.map(partPattern).join("|")),
  ];
  const any = new RegExp(patterns.map((each) => `(${each})`).join("|") || "(?!)", "g");
  return lines.map((line, at) => {
    if (citing.includes(first + at)) return [{ text: line, trace: -1, isStrong: true }];
    const pieces = [];
    let end = 0;
    for (const match of line.matchAll(any)) {
      const trace = match.slice(1).findIndex((group) => group !== undefined);
      pieces.push({ text: line.slice(end, match.index) });
      pieces.push({ text: match[0], trace, isStrong: trace < phrases.length });
      end = match.index + match[0].length;
    }
    return [...pieces, { text: line.slice(end) }];
  });
}

/**
 * The positions of the lines at which to look, those with the most evidence after them first.
 * @param {Piece[][]} lines
 */
export function bestPlaces(lines) {
  const marks = lines.map((pieces) => pieces.filter((each) => each.trace !== undefined));
  /** @param {number} at Each trace counts once, so that one common word cannot win. */
  function weight(at) {
    const nearby = marks.slice(at, at + WINDOW).flat();
    const distinct = new Map(nearby.map((x) => [x.trace, x.isStrong ? STRONG_WEIGHT : 1]));
    return [...distinct.values()].reduce((a, b) => a + b, 0);
  }
  const marked = marks.flatMap((own, at) => (own.length ? [{ at, weight: weight(at) }] : []));
  /** @type {number[]} */
  const places = [];
  for (const { at } of marked.sort((a, b) => b.weight - a.weight)) {
    if (places.every((other) => Math.abs(other - at) >= WINDOW)) places.push(at);
  }
  return places.slice(0, MAX_PLACES);
}
