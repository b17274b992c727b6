// What the page knows of the repository. Whatever is on screen is asked again when that changes.
import { signal, useEffect } from "#page/libraries.js";
import { request, start } from "#page/server.js";

/** @import { Answer, Answers } from "#page/shapes.js" */

const POLL_MS = 1000;
/** It counts the changes. So a change that is undone is still noticed by an answer on its way. */
const version = signal(0);
let lastSeen = "";
/** @type {Map<string, Cell>} */
const cells = new Map();

class Cell {
  answer = signal(/** @type {Answer<any> & {text?: string}} */ ({}));
  version = 0;
  answered = signal(0);
  isAsking = false;

  /** @param {string[]} key */
  constructor([name, ...names]) {
    this.path = `${name}?${new URLSearchParams(names.map((each) => ["of", each]))}`;
  }

  async refresh() {
    while (!this.isAsking && this.version !== version.peek()) {
      [this.isAsking, this.version] = [true, version.peek()];
      const [answer, old] = [await request(this.path), this.answer.peek()];
      this.isAsking = false;
      // An equal answer keeps its identity, so that a map or plot is not drawn again.
      if (answer.text ? answer.text !== old.text : !old.text) this.answer.value = answer;
      this.answered.value = this.version;
    }
  }
}

/**
 * It has neither a value nor an error until it arrives.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {string[]} names
 * @returns {Answer<Answers[Name]>}
 */
export function useAnswer(name, ...names) {
  const key = JSON.stringify([name, ...names]);
  const cell = cells.get(key) ?? new Cell([name, ...names]);
  cells.set(key, cell);
  useEffect(() => void cell.refresh(), [cell, version.value]);
  if (!start.answers) return cell.answer.value;
  return start.answers[key] ?? { error: "this copy does not hold that" };
}

/** @param {keyof Answers} name Whether its answer is of the repository as it is now. */
export const isCurrent = (name) =>
  cells.get(JSON.stringify([name]))?.answered.value === version.value;

export async function lookAgain() {
  const { value, error } = await request("version");
  if ((value ?? error) === lastSeen) return;
  lastSeen = value ?? error;
  version.value += 1;
}

export async function follow() {
  for (;;) {
    if (!document.hidden || !version.peek()) await lookAgain();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
