// What is typed into a form stays until it is sent or cancelled. The server keeps it in the clone.
import { signal } from "#page/libraries.js";
import { request } from "#page/server.js";

const RETRY_MS = 1000;
/** @type {Map<string, {value: any}>} By form. */
const drafts = new Map();
/** @type {Set<string>} The forms whose latest text the server lacks. */
const unsaved = new Set();

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/** @param {string} form Its value is undefined until it is loaded or typed, and null once dropped. */
function draftOf(form) {
  const draft = drafts.get(form) ?? signal(undefined);
  drafts.set(form, draft);
  return draft;
}

/**
 * Like `useState`, but it outlasts the form, the page and the server. Setting null drops it.
 * @template Value
 * @param {string} form A name that no other form has.
 * @param {Value} empty
 * @returns {[Value, (value: Value | null) => void]}
 */
export function useDraft(form, empty) {
  const draft = draftOf(form);
  /** @param {Value | null} value */
  function set(value) {
    draft.value = value || null;
    if (!unsaved.has(form)) save(form);
  }
  return [draft.value ?? empty, set];
}

/** @param {string} form It is sent until the server has its latest text. */
async function save(form) {
  unsaved.add(form);
  while (unsaved.has(form)) {
    const { value } = draftOf(form);
    const { error } = await request("drafts", { form, value });
    if (error) await pause();
    else if (value === draftOf(form).value) unsaved.delete(form);
  }
}

export async function loadDrafts() {
  addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
  for (;;) {
    const { value: kept } = await request("drafts");
    for (const { form, value } of kept ?? []) {
      if (draftOf(form).value === undefined) draftOf(form).value = value;
    }
    if (kept) return;
    await pause();
  }
}
