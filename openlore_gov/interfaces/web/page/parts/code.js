// Source and diffs.
import { html, Prism, useLayoutEffect, useMemo, useRef, useState } from "#page/libraries.js";
import { Shortcut } from "#page/parts/actions.js";
import { counted } from "#page/parts/basics.js";
import { bestPlaces, inPieces } from "#page/parts/marks.js";

/** @import { Token, TokenStream } from "prismjs" */
/** @import { Piece } from "#page/parts/marks.js" */
/** @import { Answers, Traces } from "#page/shapes.js" */

const MAX_HIGHLIGHTED = 100_000; // Characters. More would hold the page up.
const MAX_MARKED_LINES = 400; // Drawing more would keep the next card waiting.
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
 * The first to the last of `lines`, or else the whole file.
 * @param {{file: Answers["source"], lines?: [number, number] | null}} props
 */
export function Source({ file, lines: range }) {
  const [first, last] = range ?? [1];
  return useMemo(() => {
    const lines = linesOf(file, first, last);
    return html`<${Listing} lines=${lines} first=${first} grammar=${file.grammar} />`;
  }, [file.source, first, last]);
}

/**
 * As `Source`, with the evidence for a link marked. It opens at the best evidence.
 * @param {{file: Answers["source"], lines: [number, number] | null, traces: Traces}} props
 */
export function MarkedSource({ file, lines: range, traces }) {
  const [first, last] = range ?? [1];
  const [step, setStep] = useState(0);
  const { lines, pieces, places } = useMemo(() => {
    const lines = linesOf(file, first, last);
    const pieces = inPieces(lines, first, traces);
    return { lines, pieces, places: bestPlaces(pieces) };
  }, [file.source, first, last, JSON.stringify(traces)]);
  const place = places[step % places.length] ?? 0;
  const start = Math.max(
    0,
    Math.min(place - MAX_MARKED_LINES / 4, lines.length - MAX_MARKED_LINES),
  );
  const end = Math.min(start + MAX_MARKED_LINES, lines.length);
  // A part may start inside a string or a comment, so it is not highlighted.
  const listing = useMemo(
    () => html`<${Listing} lines=${lines.slice(start, end)} first=${first + start}
      grammar=${start ? "" : file.grammar} pieces=${pieces.slice(start, end)} at=${place - start} />`,
    [pieces, place],
  );
  return html`${listing}
    ${
      places.length > 1 &&
      html`<${Shortcut} hotkey="m" onClick=${() => setStep(step + 1)}>
        More evidence (${(step % places.length) + 1} of ${places.length})
      <//>`
    }
    ${end - start < lines.length && html` <small>${end - start} of its ${counted(lines.length, "line")} are shown.</small>`}`;
}

/**
 * Without the indentation that they all have.
 * @param {Answers["source"]} file
 * @param {number} first
 * @param {number} [last]
 */
function linesOf(file, first, last) {
  const lines = file.source.split("\n").slice(first - 1, last);
  const indents = lines.filter((x) => x.trim()).map((x) => x.length - x.trimStart().length);
  const indent = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(indent));
}

/**
 * It scrolls to the line `at`. The marks are a layer behind the code, as one may span several tokens.
 * @param {{lines: string[], first: number, grammar: string, pieces?: Piece[][], at?: number}} props
 */
function Listing({ lines, first, grammar: name, pieces, at }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!box.current || at === undefined) return;
    box.current.scrollTop = ((at - LINES_ABOVE) / lines.length) * box.current.scrollHeight;
  }, [at, first]);
  const text = lines.join("\n");
  const grammar = Prism.languages[GRAMMARS[name] ?? name];
  const isPlain = !grammar || text.length > MAX_HIGHLIGHTED;
  return html`<div class="source" tabindex="0" role="group" aria-label="Source" ref=${box}>
    <pre class="numbers" aria-hidden="true">${lines.map((_, line) => first + line).join("\n")}</pre>
    <div class="layers">
      ${pieces && html`<pre class="marks" aria-hidden="true">${marked(pieces)}</pre>`}
      <pre>${isPlain ? text : highlighted(Prism.tokenize(text, grammar))}</pre>
    </div>
  </div>`;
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
