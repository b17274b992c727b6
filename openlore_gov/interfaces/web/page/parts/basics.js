// Small pieces of every page. Nothing here or elsewhere turns text into markup.
import { html } from "#page/libraries.js";

/** @import { Answer } from "#page/shapes.js" */
/** @typedef {"good" | "warn" | "bad" | "note" | ""} Tone */

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string | number} time */
export const moment = (time) =>
  new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short", hour12: false });

/**
 * A sentence of ours or of a user's, in which backticks mark code.
 * @param {{text: string}} props
 */
export const Words = ({ text }) =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

/** @param {{text: string}} props What to do next. A command in it is shown as code. */
export const Advice = ({ text }) =>
  html`<p class="quiet">
    <${Words} text=${text.replace(/: (openlore [^`\n]*?)(?=\. Or: |$)/g, ": `$1`")} />
  </p>`;

/** @param {{tone?: Tone, children: unknown}} props */
export const Tag = ({ tone = "", children }) => html`<span class="tag ${tone}">${children}</span>`;

/** @param {{of?: number}} props */
export const Count = ({ of }) => (of ? html` <span class="count">${number(of)}</span>` : null);

/** @param {{title: string, children: unknown}} props */
export const Empty = ({ title, children }) =>
  html`<div class="empty"><h2>${title}</h2><p>${children}</p></div>`;

/** @param {{text?: string | null, tone?: Tone}} props */
export const Problem = ({ text, tone = "bad" }) =>
  text && html`<p class="notice ${tone}" role="alert"><${Words} text=${capital(text)} /></p>`;

/** @param {{of?: string[]}} props */
export const Problems = ({ of = [] }) =>
  of.length > 0 &&
  html`<div class="problems">${of.map((x) => html`<${Problem} text=${x} tone="warn" />`)}</div>`;

/**
 * In place of an answer that has no value.
 * @param {{answer: Answer<unknown>, what?: string}} props
 */
export const Waiting = ({ answer, what = "Loading" }) =>
  answer.error
    ? html`<${Problem} text=${answer.error} />`
    : html`<p class="waiting" aria-busy="true">${what}…</p>`;

/**
 * @param {string} title
 * @param {unknown} body Without one, there is no section.
 */
export const section = (title, body) =>
  body ? html`<section><h3>${title}</h3>${body}</section>` : null;

/**
 * @template Item
 * @param {Item[] | undefined} items
 * @param {(item: Item) => unknown} show
 * @param {number} [total] If the items are only the first.
 */
export function list(items, show, total = 0) {
  if (!items?.length) return null;
  return html`<ul class="items">
    ${items.map((each) => html`<li>${show(each)}</li>`)}
    ${total > items.length && html`<li class="quiet">and ${number(total - items.length)} more</li>`}
  </ul>`;
}

/** @param {{figures: [value: unknown, label: string][]}} props */
export const Figures = ({ figures }) =>
  html`<div class="figures">
    ${figures.map(([value, label]) => html`<p><strong>${value ?? "–"}</strong> ${label}</p>`)}
  </div>`;

/** @param {{tabs: {title: string, to: string, isShown: boolean, count?: number}[]}} props */
export const Tabs = ({ tabs }) =>
  html`<nav class="tabs" aria-label="Parts">
    ${tabs.map(
      ({ title, to, isShown, count }) =>
        html`<a href=${to} aria-current=${isShown ? "page" : null}>
          ${title}<${Count} of=${count} />
        </a>`,
    )}
  </nav>`;
