// The tags of a requirement, which are also what the list can be filtered by.
import { html } from "#page/libraries.js";
import { number, Tag } from "#page/parts/basics.js";
import { findingTone, findingWord } from "#page/specs/findings.js";

/** @import { Tone } from "#page/parts/basics.js" */
/** @import { Finding, Requirement, Spec } from "#page/shapes.js" */
/** @typedef {{word: string, tone: Tone}} State */

const [UNLINKED, ADVISES, CAN_BLOCK] = [0, 1, 2];
/** @type {Record<string, string>} These filters are shown even where their count is zero. */
const MEANINGS = {
  "can block": "A change to its linked code can stop a commit",
  advisory: "It has links, but a change to their code is only reported",
  "no link": "It is only ranked by its words",
  "already false": "It states a name that the code once had and has lost",
};

/**
 * What the gate can do for a requirement.
 * @param {Spec} spec
 * @param {Requirement} requirement
 * @returns {State}
 */
export function enforcement(spec, { level, links, hasNoCode }) {
  if (level === CAN_BLOCK) return { word: "can block", tone: "good" };
  if (level === ADVISES) return { word: "advisory", tone: "note" };
  if (links.length) return { word: "broken link", tone: "warn" };
  if (hasNoCode) return { word: "no code", tone: "" };
  return { word: spec.level === UNLINKED ? "no link" : "through its spec", tone: "" };
}

/**
 * One state for each kind of finding, as the most pressing of that kind has it.
 * @param {Finding[]} findings
 * @param {State[]} [known] These come first, and are not repeated.
 */
export function withFindings(findings, known = []) {
  const pressing = findings.toSorted((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  const all = [...known, ...pressing.map((x) => ({ word: findingWord(x), tone: findingTone(x) }))];
  return all.filter((state, at) => all.findIndex((each) => each.word === state.word) === at);
}

/** @param {{of: State[]}} props */
export const States = ({ of }) =>
  html`<span class="tags">${of.map((x) => html`<${Tag} tone=${x.tone}>${x.word}<//>`)}</span>`;

/**
 * `of` has the states of each requirement. Those from older drift are late, until `isWhole`.
 * @param {{of: State[][], isWhole: boolean, chosen: string, set: (word: string) => void}} props
 */
export function StateFilters({ of, isWhole, chosen, set }) {
  const byWord = Map.groupBy(of.flat(), (each) => each.word);
  const words = new Set([...Object.keys(MEANINGS), ...byWord.keys(), chosen]);
  words.delete("");
  /** @param {string} word */
  const count = (word) =>
    word === "already false" && !isWhole ? "…" : number(byWord.get(word)?.length ?? 0);
  /** @type {(word: string, text: string) => unknown} */
  const button = (word, text) => html`<button class="harmless" title=${MEANINGS[word]}
    aria-pressed=${word === chosen} onClick=${() => set(word)}>${text}</button>`;
  return html`<div class="toolbar">
    <div class="segments" role="group" aria-label="Show only">
      ${button("", `all ${number(of.length)}`)}
      ${[...words].map((word) => button(word, `${word} ${count(word)}`))}
    </div>
  </div>`;
}
