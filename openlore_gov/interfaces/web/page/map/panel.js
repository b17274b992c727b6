// Beside the picture: the parts of a place as a list, or one symbol and what governs it.
import { useAnswer } from "#page/answers.js";
import { UNREVIEWED } from "#page/decisions/decision.js";
import { html } from "#page/libraries.js";
import { isCode } from "#page/map/model.js";
import { concerns, shares, tally } from "#page/map/scales.js";
import { counted, list, section, Tag, Waiting, Words } from "#page/parts/basics.js";
import { Source } from "#page/parts/code.js";
import { Rows } from "#page/parts/lists.js";
import { address, specAddress, timelineAddress } from "#page/routes.js";
import { FindingTag, findingAddress } from "#page/specs/findings.js";

/** @import { Code, Part } from "#page/map/model.js" */
/** @import { Scale } from "#page/map/scales.js" */
/** @import { Answers, Finding } from "#page/shapes.js" */
/** @typedef {{scale: Scale, link: (part: Part) => string}} Look */

/** @param {{parts: Part[], look: Look, withPlace?: boolean, step?: number}} props */
export function Parts({ parts, look, withPlace, step }) {
  const rows = parts.map((part) => ({
    to: look.link(part),
    title: part.name,
    about: withPlace && isCode(part) ? part.parent.name : size(part),
    tag: html`<${Bar} part=${part} scale=${look.scale} />`,
  }));
  return html`<${Rows} rows=${rows} step=${step} />`;
}

/** @param {Part} part */
export function size(part) {
  if (!isCode(part)) {
    const files = part.parent?.parent ? 0 : new Set(part.symbols.map((x) => x.parent)).size;
    const symbols = counted(part.symbols.length, "symbol");
    return files ? `${counted(files, "file")} · ${symbols}` : symbols;
  }
  const own = part.symbol ? [part.kind, counted(part.lines, "line")] : [];
  return [...own, counted(part.callers.length, "caller")].join(" · ");
}

/** @param {{part: Part, scale: Scale}} props */
function Bar({ part, scale }) {
  const counts = tally(scale, part);
  const said = scale.levels.map(([label], at) => counts[at] && `${label}: ${counts[at]}`);
  const title = isCode(part) ? scale.levels[scale.level(part)][0] : said.filter(Boolean).join(", ");
  return html`<span class=${isCode(part) ? "dot" : "bar"} role="img" title=${title}>
    ${shares(counts).map(
      (share, at) => html`<i class=${scale.levels[at][1]} style=${{ width: `${share}%` }} />`,
    )}
  </span>`;
}

/** @param {{code: Code, look: Look, findings: Finding[]}} props */
export function SymbolPanel({ code, look, findings }) {
  const answer = useAnswer("file", code.parent.name);
  const file = answer.value;
  const likely = useAnswer("likely", code.parent.name, code.symbol).value;
  const about = file?.symbols[code.symbol] ?? {};
  const measures = code.complexity ? ` · complexity ${code.complexity} · risk ${code.risk}` : "";
  const drifted = list(
    findings.filter((each) => concerns(each, code)),
    (x) =>
      html`<${FindingTag} of=${x} /> <a href=${findingAddress(x)}><${Words} text=${x.message} /></a>`,
  );
  /** @param {Code[]} parts */
  const others = (parts) =>
    parts.length > 0 && html`<${Parts} parts=${parts} look=${look} withPlace step=${12} />`;
  return html`
    <h2>${code.name}</h2>
    <p class="quiet">${size(code)}${measures}</p>
    ${section("Drift", drifted)}
    ${file && section("Governed by", governors(file, code))}
    ${file && section("Likely requirements", list(likely, likelyRow))}
    ${file ? html`<${Source} file=${file} lines=${about.lines} />` : html`<${Waiting} answer=${answer} />`}
    ${section("Callers", others(code.callers))}
    ${section("Callees", others(code.callees))}
    ${section(
      "Tests that call it",
      list(about.tests, (each) => html`<code>${each}</code>`, about.testCount),
    )}`;
}

/** @param {Answers["likely"][number]} likely One that is only proposed has no page yet. */
function likelyRow({ spec, requirement, text, isProposed }) {
  const title = html`<${Words} text=${`${spec} › ${requirement}`} />`;
  return html`
    <${Tag}>${isProposed ? "likely, in an open change" : "likely"}<//>${" "}
    ${isProposed ? title : html`<a href=${specAddress(spec, requirement)}>${title}</a>`}
    ${text && html`<p class="quiet"><${Words} text=${text} /></p>`}`;
}

/**
 * @param {Answers["file"]} file
 * @param {Code} code
 */
function governors(file, code) {
  const { requirements = [], adrs = [], decisions = [] } = file.symbols[code.symbol] ?? {};
  /** @type {(kind: string, to: string, title: string, text?: string) => unknown} */
  const row = (kind, to, title, text) => html`
    <${Tag}>${kind}<//> <a href=${to}><${Words} text=${title} /></a>
    ${text && html`<p class="quiet"><${Words} text=${text} /></p>`}`;
  const rows = [
    ...requirements.map(({ spec, requirement, text, advisory }) => {
      const title = [spec, requirement].filter(Boolean).join(" › ");
      const kind = `${advisory ? "advisory" : "linked"} ${requirement ? "requirement" : "spec"}`;
      return row(kind, specAddress(spec, requirement), title, text);
    }),
    ...adrs.map((each) => row(each.label, timelineAddress(each.path), each.title)),
    ...decisions.map(({ id, title, status }) =>
      row(
        UNREVIEWED.includes(status) ? "decision to review" : "decision",
        address("decisions", { id }),
        title,
      ),
    ),
    ...file.learnings.map((x) => row("learning", address("learnings", { id: x.id }), x.statement)),
  ];
  if (code.coverage && !requirements.length) {
    rows.unshift(
      html`<p class="quiet">It has no link of its own, but linked code depends on it.</p>`,
    );
  }
  const suggestions = address("specs", { show: "suggestions" });
  return (
    list(rows, (each) => each) ??
    html`<p class="quiet">
      Nothing is linked to this code. See the <a href=${suggestions}>link suggestions</a>.
    </p>`
  );
}
