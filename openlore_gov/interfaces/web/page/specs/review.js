// The branch's review packet: each requirement that it concerns, beside the changed lines.
import { useAnswer } from "#page/answers.js";
import { undecidedAddress } from "#page/decisions/undecided.js";
import { html } from "#page/libraries.js";
import { capital, counted, Empty, Problems, section, Waiting, Words } from "#page/parts/basics.js";
import { Diff } from "#page/parts/code.js";
import { Split } from "#page/parts/lists.js";
import { Markdown } from "#page/parts/markdown.js";
import { address, specAddress } from "#page/routes.js";
import { useBranchProblems } from "#page/specs/drift.js";
import { Card, FindingTag, findingRow, Place, Remedy } from "#page/specs/findings.js";
import { Glance } from "#page/specs/glance.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Answers, Excerpt, Finding } from "#page/shapes.js" */

const GROUPS = ["Blocks a commit", "To read", "Likely affected", "Acknowledged"];

/** @param {Finding} x */
const rank = (x) => (x.isCleared ? 3 : x.isBlocking ? 0 : x.kind === "affected" ? 2 : 1);

/** @param {string} id */
const addressOf = (id) => address("specs", { show: "review", id });

/** How many rows of the review block a commit. */
export function useBlockingCount() {
  const { requirements = [], others = [] } = useAnswer("review").value ?? {};
  const rows = [...requirements, ...others.map((each) => [each])];
  return rows.filter((findings) => findings.some((each) => each.isBlocking)).length;
}

/** @param {{given: Given}} props */
export function Review({ given }) {
  const answer = useAnswer("review");
  const problems = useBranchProblems();
  if (!answer.value) return html`<${Waiting} answer=${answer} what="Reviewing this branch" />`;
  const { requirements, others } = answer.value;
  const entries = [
    ...requirements.map((findings) => ({
      lead: findings.find((each) => each.isBlocking) ?? findings[0],
      id: `${findings[0].spec}#${findings[0].requirement}`,
      findings,
    })),
    ...others.map((lead) => ({ lead, id: lead.key, findings: null })),
  ].sort((a, b) => rank(a.lead) - rank(b.lead));
  const rows = entries.map(({ lead, id }) => ({
    ...findingRow(lead),
    to: addressOf(id),
    group: GROUPS[rank(lead)],
  }));
  /** @param {() => void} onward */
  function show(onward) {
    const chosen = entries.find((each) => each.id === given.id);
    if (chosen?.findings) return html`<${Item} findings=${chosen.findings} onward=${onward} />`;
    if (chosen) return html`<${Card} finding=${chosen.lead} onward=${onward} withQuote />`;
    return html`<${Empty} title="This needs no more review">
      It has been dealt with, or is on another branch.
    <//>`;
  }
  return html`<${Problems} of=${problems} />
    ${
      rows.length > 0
        ? html`<${Summary} of=${answer.value} />
          <${Split} rows=${rows} chosen=${given.id && addressOf(given.id)} show=${show} />`
        : html`<${Nothing} of=${answer.value} />`
    }`;
}

/** @param {string} base */
const since = (base) => (base === "HEAD" ? "the last commit" : `\`${base}\``);

/** @param {{of: Answers["review"]}} props */
const Summary = ({ of: { base, changedFiles, requirements } }) =>
  html`<div class="toolbar">
    <span>
      <${Words} text=${`${counted(changedFiles, "file")} changed since ${since(base)}`} />,
      with uncommitted work. That concerns ${counted(requirements.length, "requirement")}.
    </span>
    <${Undecided} />
  </div>`;

function Undecided() {
  const [change] = useAnswer("undecided").value ?? [];
  if (!change) return null;
  return html`<a class="tag warn" href=${undecidedAddress(change.id)}>
    This branch may need a decision
  </a>`;
}

/** @param {{of: Answers["review"]}} props */
function Nothing({ of: { base, changedFiles } }) {
  const text = changedFiles
    ? `${counted(changedFiles, "file")} changed since ${since(base)}, and no requirement is left to read.`
    : `Nothing has changed since ${since(base)}.`;
  return html`<div class="sheet">
    <h2>Nothing to review on this branch</h2>
    <p class="quiet">
      <${Words} text=${text} /> When a change concerns a requirement, both appear here side by side.
    </p>
    <${Undecided} />
    <${Glance} />
  </div>`;
}

/** @param {{findings: Finding[], onward: () => void}} props They are of one requirement. */
function Item({ findings, onward }) {
  const [{ spec, requirement, specPath, specLine }] = findings;
  const answer = useAnswer("passages", spec, `${requirement}`);
  const open = findings.filter((each) => each.isBlocking || each.kind !== "affected");
  const [first = open[0], ...also] = open.filter((each) => each.canAcknowledge);
  return html`
    <h2><a href=${specAddress(spec, requirement)}>${spec} › ${requirement}</a></h2>
    <p class="quiet"><code>${specPath}:${specLine}</code></p>
    ${open.map(
      (each) => html`<div key=${each.key}>
        <p><${FindingTag} of=${each} /> <${Words} text=${each.message} /></p>
        ${each.note && html`<p class="quiet"><${Words} text=${each.note} /></p>`}
      </div>`,
    )}
    ${first && html`<${Remedy} finding=${first} also=${also} onward=${onward} />`}
    ${
      !first &&
      html`<p>
        <${FindingTag} of=${findings[0]} /> Its words fit the changed lines. This does not block. If
        it no longer holds, mend the code or update the requirement.
      </p>`
    }
    ${answer.value ? html`<${Beside} of=${answer.value} />` : html`<${Waiting} answer=${answer} />`}`;
}

/** @param {{of: Answers["passages"]}} props */
function Beside({ of: { passages, proposals, excerpts, uses, passagesLeftOut, excerptsLeftOut } }) {
  /** @type {(count: number, noun: string) => unknown} */
  const leftOut = (count, noun) =>
    count > 0 && html`<p class="quiet">${capital(counted(count, noun))} not shown.</p>`;
  /** @param {{text: string}[]} texts */
  const quoted = (texts) =>
    texts.length > 0 &&
    texts.map((x) => html`<blockquote><${Markdown} text=${x.text} /></blockquote>`);
  return html`<div class="beside quoted">
    <div>
      ${section("The closest clauses", quoted(passages))}
      ${section("As an open change words it", quoted(proposals))}
      ${leftOut(passagesLeftOut, "more clause")}
    </div>
    <div>
      ${section("What changed", excerpts.length > 0 && excerpts.map(excerpt))}
      ${leftOut(excerptsLeftOut, "more change")}
      ${section("Used, unchanged, at", uses.length > 0 && uses.map(excerpt))}
    </div>
  </div>`;
}

/** @param {Excerpt} shown */
const excerpt = ({ path, line, header, lines }) =>
  html`<p class="quiet"><${Place} path=${path} line=${line} /></p>
    <${Diff} lines=${header ? [`@ ${header}`, ...lines] : lines} />`;
