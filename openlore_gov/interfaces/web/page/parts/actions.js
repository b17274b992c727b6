// Changing the repository, and saying what came of it.
import { lookAgain } from "#page/answers.js";
import { html, signal, useEffect, useRef, useState } from "#page/libraries.js";
import { Problem, Words } from "#page/parts/basics.js";
import { canAct, request } from "#page/server.js";

/** @import { Answer } from "#page/shapes.js" */

const TOAST_MS = 8000;
const told = signal({ message: "" });

export function useAction() {
  const [state, setState] = useState(/** @type {Answer<never> & {isBusy?: boolean}} */ ({}));
  /**
   * @param {string} name
   * @param {object} given
   * @param {(answer: {id: string}) => void} [then] If it succeeds.
   */
  async function run(name, given, then) {
    setState({ ...state, isBusy: true });
    const { value, error, conflicts } = await request(name, given);
    await lookAgain();
    setState({ error, conflicts });
    if (value) {
      told.value = value;
      then?.(value);
    }
  }
  return { ...state, run, reset: () => setState({}) };
}

/** @param {MouseEvent} event The second of a double click would fall on the next in the queue. */
function once(event) {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * Fields and buttons, where the page may act.
 * @param {{of: ReturnType<typeof useAction>, onSubmit?: () => void, children: unknown, kind?: string}} props
 */
export function Actions({ of, onSubmit, children, kind = "" }) {
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    onSubmit?.();
  }
  if (!canAct) return null;
  return html`<form class="actions ${kind}" onSubmit=${submit} onClickCapture=${once}>
    <fieldset disabled=${of.isBusy}>${children}</fieldset>
    <${Problem} text=${of.error} />
  </form>`;
}

/** @param {{kind?: string, hotkey?: string, onClick?: () => void, children: unknown}} props */
export const Button = ({ kind, hotkey, onClick, ...rest }) =>
  html`<button type=${onClick ? "button" : "submit"} class=${kind} aria-keyshortcuts=${hotkey}
    onClick=${onClick} ...${rest} />`;

/**
 * A button that shows its key, and that the key presses. It is for what can be undone.
 * @param {{kind?: string, hotkey: string, onClick: () => void, children: unknown}} props
 */
export const Shortcut = ({ kind = "", children, hotkey, ...rest }) =>
  html`<${Button} kind="harmless ${kind}" hotkey=${hotkey} onClickCapture=${once} ...${rest}>
    ${children} <kbd aria-hidden="true">${hotkey}</kbd>
  <//>`;

/**
 * The first of a form that has just been opened takes the focus.
 * @param {{label: string, set: (text: string) => void, rows?: number, hotkey?: string, isFirst?: boolean}} props
 */
export function Field({ label, set, hotkey, isFirst, ...rest }) {
  const input = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => void (isFirst && input.current?.focus()), []);
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onInput = (event) => set(event.currentTarget.value);
  return html`<label class="field"><span>${label}</span>
    <${rest.rows ? "textarea" : "input"} ref=${input} onInput=${onInput}
      aria-keyshortcuts=${hotkey} ...${rest} />
  </label>`;
}

/**
 * A draft keeps what was seen when it began, so that it overwrites nobody's edit unread.
 * @template {{seen?: string}} Draft
 * @param {{draft: Draft | null, now: {seen: string}, set: (draft: Draft) => void, children?: unknown}} props
 */
export function Overtaken({ draft, now: { seen }, set, children }) {
  if (!draft || draft.seen === seen) return null;
  return html`${children}
    <p class="notice warn" role="alert">
      This was changed while you edited it, and now reads as above.${" "}
      <${Button} onClick=${() => set({ ...draft, seen })}>Go on with my text<//>
    </p>`;
}

export function Toast() {
  const { message } = told.value;
  useEffect(() => {
    if (!message) return;
    const timer = setTimeout(() => (told.value = { message: "" }), TOAST_MS);
    return () => clearTimeout(timer);
  }, [told.value]);
  return html`<div class="toast" role="status">
    ${message && html`<p><${Words} text=${message} /></p>`}
  </div>`;
}
