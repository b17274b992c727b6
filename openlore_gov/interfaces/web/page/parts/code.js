// Source and diffs.
import { html, Prism, useLayoutEffect, useMemo, useRef, useState } from "#page/libraries.js";
import { Shortcut } from "#page/parts/actions.js";
import { bestPlaces, inPieces } from "#page/parts/marks.js";

/** @import { Token, TokenStream } from "prismjs" */
/** @import { Piece } from "#page/parts/marks.js" */
/** @import { Answers, Traces } from "#page/shapes.js" */

const MAX_HIGHLIGHTED = 100_000; // Characters. More would hold the page up.
const LINES_ABOVE = 3; // The evidence that the source opens at.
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
 * The first to the last of `lines`, or else the whole file. It opens at the best of the `traces`.
 * @param {{file: Answers["source"], lines?: [number, number] | null, traces?: Traces}} props
 */
export function Source({ file, lines: range, traces }) {
  const [first, last] = range ?? [1];
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [step, setStep] = useState(0);
  const { columns, places, count } = useMemo(
    () => laidOut(file, first, last, traces),
    [file.source, first, last, JSON.stringify(traces)],
  );
  const place = places[step % places.length];
  useLayoutEffect(() => {
    if (!box.current || place === undefined) return;
    box.current.scrollTop = ((place - LINES_ABOVE) / count) * box.current.scrollHeight;
  }, [place]);
  return html`
    <div class="source" tabindex="0" role="group" aria-label="Source" ref=${box}>${columns}</div>
    ${
      places.length > 1 &&
      html`<${Shortcut} hotkey="m" onClick=${() => setStep(step + 1)}>
        More evidence (${(step % places.length) + 1} of ${places.length})
      <//>`
    }`;
}

/**
 * The marks are a layer behind the code, as one may span several of its tokens.
 * @param {Answers["source"]} file
 * @param {number} first
 * @param {number} [last]
 * @param {Traces} [traces]
 */
function laidOut(file, first, last, traces) {
  const indented = file.source.split("\n").slice(first - 1, last);
  const indents = indented.filter((x) => x.trim()).map((x) => x.length - x.trimStart().length);
  const indent = indents.reduce((a, b) => Math.min(a, b), Infinity);
  const lines = indented.map((line) => line.slice(indent));
  const text = lines.join("\n");
  const grammar = Prism.languages[GRAMMARS[file.grammar] ?? file.grammar];
  const isPlain = !grammar || text.length > MAX_HIGHLIGHTED;
  const pieces = traces ? inPieces(lines, first, traces) : [];
  const columns = html`
    <pre class="numbers" aria-hidden="true">${lines.map((_, at) => first + at).join("\n")}</pre>
    <div class="layers">
      ${traces && html`<pre class="marks" aria-hidden="true">${marked(pieces)}</pre>`}
      <pre>${isPlain ? text : highlighted(Prism.tokenize(text, grammar))}</pre>
    </div>`;
  return { columns, places: bestPlaces(pieces), count: lines.length };
}

/** @param {Piece[][]} lines The text between two marks becomes one node, which is quicker to draw. */
function marked(lines) {
  const nodes = [];
  let plain = "";
  for (const { text, trace, isStrong } of lines.flatMap((line) => [...line, { text: "\n" }])) {
    if (trace === undefined) {
      plain += text;
    } else {
      nodes.push(plain, html`<mark class=${isStrong ? "strong" : ""}>${text}</mark>`);
      plain = "";
    }
  }
  return nodes;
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
