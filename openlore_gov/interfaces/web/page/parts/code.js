// Source and diffs.
import { html, Prism, useMemo } from "#page/libraries.js";

/** @import { Token, TokenStream } from "prismjs" */
/** @import { Answers } from "#page/shapes.js" */

const MAX_HIGHLIGHTED = 100_000; // Characters. More would hold the page up.
/** @type {Record<string, string>} */
const GRAMMARS = { tsx: "typescript" };

/**
 * @param {TokenStream} stream
 * @returns {unknown}
 */
function highlighted(stream) {
  if (Array.isArray(stream)) return stream.map(highlighted);
  if (typeof stream === "string") return stream;
  return html`<span class="token-${stream.type}">${highlighted(stream.content)}</span>`;
}

/**
 * Of a symbol, or else of the whole file.
 * @param {{file: Answers["file"], symbol?: string}} props
 */
export function Source({ file, symbol = "" }) {
  return useMemo(() => {
    const [first, last] = file.symbols[symbol]?.lines ?? [1];
    const lines = file.source.split("\n").slice(first - 1, last);
    const indents = lines.filter((x) => x.trim()).map((x) => x.length - x.trimStart().length);
    const indent = indents.reduce((a, b) => Math.min(a, b), Infinity);
    const text = lines.map((line) => line.slice(indent)).join("\n");
    const grammar = Prism.languages[GRAMMARS[file.grammar] ?? file.grammar];
    const isPlain = !grammar || text.length > MAX_HIGHLIGHTED;
    return html`<div class="source" tabindex="0" role="group" aria-label="Source">
      <pre aria-hidden="true">${lines.map((_, at) => first + at).join("\n")}</pre>
      <pre>${isPlain ? text : highlighted(Prism.tokenize(text, grammar))}</pre>
    </div>`;
  }, [file, symbol]);
}

/** @type {Record<string, string>} */
const SIGNS = { "+": "added", "-": "removed", "@": "hunk" };

/**
 * Signed lines, or a patch of git's.
 * @param {{lines: string[]}} props
 */
export function Diff({ lines }) {
  let isInHeader = false;
  const rows = lines.map((line) => {
    if (line.startsWith("diff --git ")) {
      isInHeader = true;
      return html`<div class="file">${line.slice(11).replace(/^a\/(.*) b\/\1$/, "$1")}</div>`;
    }
    isInHeader &&= !line.startsWith("@@");
    if (isInHeader && /^(index|---|\+\+\+) /.test(line)) return null;
    if (isInHeader || line[0] === "@") return html`<div class="hunk">${line}</div>`;
    return html`<div class=${SIGNS[line[0]]}><i>${line[0]}</i><span>${line.slice(1)}</span></div>`;
  });
  return html`<div class="diff" role="group" aria-label="Diff">${rows}</div>`;
}
