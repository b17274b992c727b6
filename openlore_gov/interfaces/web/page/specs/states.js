// The tags of a requirement, which are also what the list can be filtered by.
import { useAnswer } from "#page/answers.js";
import { html } from "#page/libraries.js";
import { number, Tag } from "#page/parts/basics.js";
import { specAddress } from "#page/routes.js";
import { findingTone, findingWord } from "#page/specs/findings.js";

/** @import { Tone } from "#page/parts/basics.js" */
/** @import { Finding, Requirement, Spec } from "#page/shapes.js" */
/** @typedef {{word: string, tone: Tone}} State */

/** @type {Record<string, string>} Each requirement has one of the first three. */
export const MEANINGS = {
  "can block": "A change to its linked code can stop a commit",
  "only ranked": "It is named when a change seems to concern it",
  history: "Its spec is a record of the past, and never blocks",
  "already false": "Likely false: it states a name that the code once had and has lost",
};

/**
 * What the gate can do for a requirement, and then why, unless that is the usual reason.
 * @param {Spec} spec
 * @param {Requirement} requirement
 * @returns {State[]}
 */
function enforcement(spec, { guard, level, links, hasNoCode }) {
  /** @type {(word: string, tone?: Tone) => State} */
  const state = (word, tone = "") => ({ word, tone });
  if (guard === "history") return [state("history")];
  if (guard === "own link") return [state("can block", "good")];
  if (guard === "spec's link") return [state("can block", "good"), state("through its spec")];
  const ranked = state("only ranked");
  if (level || (spec.level && !links.length)) return [ranked, state("advisory", "note")];
  if (links.length) return [ranked, state("broken link", "warn")];
  return [ranked, state(hasNoCode ? "no code" : "no link")];
}

/**
 * One state for each kind of finding, as the most pressing of that kind has it.
 * @param {Finding[]} findings
 * @param {State[]} [known] These come first, and are not repeated.
 */
function withFindings(findings, known = []) {
  const pressing = findings.toSorted((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  const all = [...known, ...pressing.map((x) => ({ word: findingWord(x), tone: findingTone(x) }))];
  return all.filter((state, at) => all.findIndex((each) => each.word === state.word) === at);
}

/**
 * Each spec and requirement with its findings and states, and how many have each state.
 * @param {Finding[]} all
 */
export function useStates(all) {
  const specs = useAnswer("specs").value?.specs ?? [];
  const lost = useAnswer("already-false");
  const byOwner = Map.groupBy(all, (x) => specAddress(x.spec, x.requirement));
  const listed = specs.map((spec) => {
    const ofSpec = byOwner.get(specAddress(spec.name)) ?? [];
    const requirements = spec.requirements.map((each) => {
      const findings = byOwner.get(specAddress(spec.name, each.name)) ?? [];
      return { ...each, findings, states: withFindings(findings, enforcement(spec, each)) };
    });
    return { ...spec, findings: ofSpec, states: withFindings(ofSpec), requirements };
  });
  const states = listed.flatMap((spec) => spec.requirements.flatMap((each) => each.states));
  const byWord = Map.groupBy(states, (each) => each.word);
  const whyUncounted = lost.error
    ? `Lost names could not be checked: ${lost.error}.`
    : lost.value?.whyUnchecked;
  /** @param {string} word */
  function count(word) {
    if (word === "already false" && whyUncounted) return "?";
    if (word === "already false" && !lost.value) return "…";
    return number(byWord.get(word)?.length ?? 0);
  }
  return { listed, words: [...byWord.keys()], count, whyUncounted };
}

/** @typedef {ReturnType<typeof useStates>["listed"][0]} ListedSpec */
/** @typedef {ListedSpec["requirements"][0]} ListedRequirement */

/** @param {{of: State[]}} props */
export const States = ({ of }) =>
  html`<span class="tags">${of.map((x) => html`<${Tag} tone=${x.tone}>${x.word}<//>`)}</span>`;

/** @param {{of: ReturnType<typeof useStates>, chosen: string, set: (word: string) => void}} props */
export function StateFilters({ of: { listed, words, count, whyUncounted }, chosen, set }) {
  const total = listed.flatMap((each) => each.requirements).length;
  const main = Object.keys(MEANINGS).filter((x) => x !== "history" || words.includes(x));
  const others = [...new Set([...words, chosen])].filter((x) => x && !main.includes(x)).sort();
  /** @type {(word: string, text?: string) => unknown} */
  const button = (word, text = `${word} ${count(word)}`) => html`<button class="harmless"
    title=${(word === "already false" && whyUncounted) || MEANINGS[word]}
    aria-pressed=${word === chosen} onClick=${() => set(word)}>${text}</button>`;
  return html`<div class="toolbar filters" role="group" aria-label="Show only">
    <div class="segments">${button("", `all ${number(total)}`)}${main.map((x) => button(x))}</div>
    <div class="segments">${others.map((x) => button(x))}</div>
  </div>`;
}
