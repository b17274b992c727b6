// Markdown's shape without its reach: no markup of its own, no link and no image.
import { h, html, lexer, useMemo } from "#page/libraries.js";

/** @import { MarkedToken, Token, Tokens } from "marked" */

const MAX_PARSED = 30_000; // Characters. Some text takes quadratic time.
// Not emphasis: `__init__.py`, or the stars of `src/*.py, lib/*.py`.
const NAME_OR_GLOB = /^(__\w+__$|\*+[./])/;
/** @type {Record<string, string>} */
const ELEMENTS = {
  paragraph: "p",
  heading: "h4",
  blockquote: "blockquote",
  list_item: "li",
  strong: "strong",
  em: "em",
  del: "del",
  codespan: "code",
  code: "pre",
};

/** @param {{text: string}} props */
export function Markdown({ text }) {
  return useMemo(
    () =>
      text.length > MAX_PARSED
        ? html`<p class="verbatim">${text}</p>`
        : html`<div class="prose">${lexer(text).map(shown)}</div>`,
    [text],
  );
}

/**
 * @param {Token} given
 * @returns {any}
 */
function shown(given) {
  const token = /** @type {MarkedToken} */ (given);
  const inner = "tokens" in token && token.tokens ? token.tokens.map(shown) : null;
  switch (token.type) {
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start }, token.items.map(shown));
    case "table":
      return html`<table>${[token.header, ...token.rows].map(row)}</table>`;
    case "link":
      return html`<span title=${token.href}>${inner}</span>`;
    case "strong":
    case "em":
      if (NAME_OR_GLOB.test(token.raw)) return token.raw;
      break;
    case "br":
    case "hr":
      return h(token.type, null);
    case "html":
      return /^\s*<!--(?:(?!-->).)*-->\s*$/s.test(token.raw) ? null : token.raw;
    case "text":
    case "escape":
      return inner ?? token.text;
  }
  const body = inner ?? ("text" in token ? token.text : "");
  return ELEMENTS[token.type] ? h(ELEMENTS[token.type], null, body) : token.raw;
}

/** @param {Tokens.TableCell[]} cells */
const row = (cells) =>
  html`<tr>${cells.map((x) => h(x.header ? "th" : "td", null, x.tokens.map(shown)))}</tr>`;
