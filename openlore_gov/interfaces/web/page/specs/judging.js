// Answers to link suggestions. The page moves on at once, and they are written in their order.
import { isCurrent, lookAgain, useAnswer } from "#page/answers.js";
import { signal, useEffect } from "#page/libraries.js";
import { request } from "#page/server.js";

/** @import { Suggestion } from "#page/shapes.js" */
/**
 * @typedef {object} Judgement
 * @property {Suggestion[]} settled The suggestions that it takes off the list.
 * @property {string[]} ids What the server needs to undo it, once it is written.
 */

/** What was judged since the page was loaded, the latest last. */
export const judgements = signal(/** @type {Judgement[]} */ ([]));
/** What the server said of the latest one. */
export const outcome = signal("");
/** Why an answer could not be written, by a suggestion's key, until it is answered again. */
export const failures = signal(/** @type {Map<string, string>} */ (new Map()));
export const unwritten = signal(0);
/** What the server's list does not know yet: by key, a suggestion that is back, or null. */
const overrides = signal(/** @type {Map<string, Suggestion | null>} */ (new Map()));
let writing = Promise.resolve();

addEventListener("beforeunload", (event) => unwritten.peek() && event.preventDefault());

/** @param {Suggestion} x */
export const keyOf = (x) => JSON.stringify([x.adr ?? x.label, x.requirement, x.target]);

/** The server's answer, and the suggestions that are open after what was judged here. */
export function useOpenSuggestions() {
  const answer = useAnswer("suggestions");
  const known = overrides.value;
  const hasCaughtUp = !unwritten.value && isCurrent("suggestions");
  useEffect(() => {
    if (hasCaughtUp && known.size && !unwritten.peek() && isCurrent("suggestions")) {
      overrides.value = new Map();
    }
  }, [hasCaughtUp, known]);
  const listed = (answer.value ?? []).filter((each) => !known.has(keyOf(each)));
  const back = [...known.values()].flatMap((each) => each ?? []);
  return { answer, open: [...listed, ...back].sort((a, b) => a.position - b.position) };
}

/**
 * @param {Suggestion[]} answered
 * @param {{accept: boolean, advisory?: boolean}} verdict
 * @param {Suggestion[]} settled These include the rivals of one that is accepted.
 */
export function judge(answered, verdict, settled) {
  /** @type {Judgement} */
  const judgement = { settled, ids: [] };
  judgements.value = [...judgements.value, judgement];
  override(settled, false);
  write(settled, async () => {
    for (const each of answered) {
      const { value, error } = await request("judge-suggestion", { ...each, ...verdict });
      if (!value) {
        override(settled, true);
        if (!judgement.ids.length) forget(judgement);
        return `${each.target} was not ${verdict.accept ? "linked" : "rejected"}: ${error}`;
      }
      judgement.ids.push(value.id);
      outcome.value = value.message;
    }
  });
}

/** Takes back the latest judgement, and returns the suggestions that are open again. */
export function undo() {
  const judgement = judgements.value.at(-1);
  if (!judgement) return [];
  forget(judgement);
  override(judgement.settled, true);
  write(judgement.settled, async () => {
    for (const id of judgement.ids.toReversed()) {
      const { value, error } = await request("undo-judgement", { id });
      if (!value) return `The answer was not undone: ${error}`;
      outcome.value = value.message;
    }
  });
  return judgement.settled;
}

/** @param {Judgement} judgement */
function forget(judgement) {
  judgements.value = judgements.value.filter((each) => each !== judgement);
}

/**
 * @param {Suggestion[]} suggestions
 * @param {boolean} isOpen
 */
function override(suggestions, isOpen) {
  const changed = new Map(overrides.value);
  for (const each of suggestions) changed.set(keyOf(each), isOpen ? each : null);
  overrides.value = changed;
}

/**
 * @param {Suggestion[]} about
 * @param {() => Promise<string | undefined>} work It returns why it failed, if it did.
 */
function write(about, work) {
  unwritten.value += 1;
  writing = writing.then(async () => {
    const error = await work();
    const known = new Map(failures.value);
    for (const each of about) known.delete(keyOf(each));
    if (error) {
      known.set(keyOf(about[0]), error);
      outcome.value = "";
    }
    failures.value = known;
    if (unwritten.value === 1) await lookAgain();
    unwritten.value -= 1;
  });
}
