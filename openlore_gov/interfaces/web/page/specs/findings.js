// A finding beside its diff, and what clears it.
import { useAnswer } from "#page/answers.js";
import { useDraft } from "#page/drafts.js";
import { html } from "#page/libraries.js";
import { Actions, Button, Field, useAction } from "#page/parts/actions.js";
import { Advice, counted, Empty, Problems, Tag, Waiting, Words } from "#page/parts/basics.js";
import { Diff } from "#page/parts/code.js";
import { Split } from "#page/parts/lists.js";
import { Markdown } from "#page/parts/markdown.js";
import { address, codeAddress, specAddress } from "#page/routes.js";
import { acknowledged, idOf, useDrift } from "#page/specs/drift.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Finding } from "#page/shapes.js" */

const GROUPS = ["Blocks a commit", "On this branch", "Older drift", "Acknowledged"];
/** @type {Record<string, string>} */
const KINDS = {
  gap: "drifted",
  stale: "broken link",
  "orphaned-spec": "broken link",
  contradiction: "contradicted",
  affected: "likely affected",
  uncovered: "no link",
  "adr-gap": "governed by an ADR",
  "adr-violation": "breaks an ADR",
  "adr-duplicate": "ADR number twice",
  "adr-orphaned": "broken ADR link",
  "learning-violation": "breaks a rule",
};

/** @param {Finding} x */
const rank = (x) => (x.isCleared ? 3 : x.isStanding ? 2 : x.isBlocking ? 0 : 1);

/** @param {string} id */
const addressOf = (id) => address("specs", { show: "drift", id });

/** @param {Finding} finding */
export const findingAddress = (finding) => addressOf(idOf(finding));

/** @param {Finding} finding */
export function findingWord({ isCleared, isStanding, kind }) {
  if (isCleared) return "acknowledged";
  if (isStanding && kind === "contradiction") return "already false";
  return isStanding && kind === "gap" ? "older drift" : (KINDS[kind] ?? kind);
}

/**
 * @param {Finding} finding
 * @returns {import("#page/parts/basics.js").Tone}
 */
export function findingTone({ isCleared, isBlocking, isStanding, kind, severity }) {
  if (isCleared) return "note";
  if (isBlocking || (isStanding && kind === "contradiction")) return "bad";
  return severity === "info" && !isStanding ? "" : "warn";
}

/** @param {{of: Finding}} props */
export const FindingTag = ({ of }) => html`<${Tag} tone=${findingTone(of)}>${findingWord(of)}<//>`;

/** @param {Finding} finding */
export const findingRow = (finding) => ({
  title: finding.requirement ?? (finding.spec || finding.location.path),
  about: [finding.requirement && finding.spec, finding.symbol ?? (finding.spec && finding.path)]
    .filter(Boolean)
    .join(" · "),
  words: `${finding.path} ${finding.message}`,
  tag: html`<${FindingTag} of=${finding} />`,
});

/** @param {{path: string, line: number, symbol?: string | null}} props */
export function Place({ path, line, symbol }) {
  const place = html`<code>${path}:${line}</code>`;
  const isMapped = useAnswer("map").value?.files.includes(path);
  return isMapped ? html`<a href=${codeAddress(path, symbol)}>${place}</a>` : place;
}

/** @param {{given: Given}} props */
export function Findings({ given }) {
  const { findings, problems, isWhole, advisory } = useDrift();
  const checking = html`<${Waiting} answer=${{}} what="Looking for older drift" />`;
  if (!(isWhole || findings.length)) return checking;
  const rows = findings
    .toSorted((a, b) => rank(a) - rank(b))
    .map((each) => ({ ...findingRow(each), to: findingAddress(each), group: GROUPS[rank(each)] }));
  const chosen = findings.find((each) => idOf(each) === given.id);
  const gone = problems.length
    ? html`<${Empty} title="This finding cannot be shown">It may still hold: see above.<//>`
    : html`<${Empty} title="There is no such finding">
        It may have been dealt with, or be on another branch.
      <//>`;
  /** @param {() => void} onward */
  const show = (onward) =>
    chosen
      ? html`<${Card} finding=${chosen} onward=${onward} withQuote />`
      : isWhole
        ? gone
        : checking;
  const more =
    advisory > 0 &&
    html`<p class="quiet">
      <code>openlore drift --all</code> also has ${counted(advisory, "older gap")}, for information only.
    </p>`;
  const empty =
    !problems.length &&
    html`<${Empty} title="Nothing has drifted">
    When linked code changes and its requirement does not, it appears here with its diff. Only
    what has a link is watched: see the <a href=${address("specs", { show: "requirements" })}>requirements</a>.
  <//>`;
  return html`<${Problems} of=${problems} />
    <${Split} rows=${rows} chosen=${given.id && addressOf(given.id)}
      show=${show} empty=${[empty, more]} after=${isWhole ? more : checking} />`;
}

/** @param {{finding: Finding, onward?: () => void, withQuote?: boolean}} props */
export function Card({ finding, onward, withQuote }) {
  const { spec, requirement, quote, location, diff } = finding;
  const owner = [spec, requirement].filter(Boolean).join(" › ");
  return html`<div class="finding">
    <${withQuote ? "h2" : "h4"}><${Words} text=${finding.message} /><//>
    <p class="quiet"><${FindingTag} of=${finding} />${" "}
      <${Place} ...${location} symbol=${finding.symbol} />
    </p>
    ${
      finding.isBehindAcknowledged &&
      html`<p class="notice note">
        This branch's change is acknowledged. The code had drifted before it, and this diff has both.
      </p>`
    }
    ${finding.note && html`<p><${Words} text=${finding.note} /></p>`}
    ${finding.acknowledgements.map(
      ({ reason, author, agent, date }) => html`<p class="notice note">
        “${reason}” <small>${author}${agent && `, through the agent ${agent}`}, ${date}</small>
      </p>`,
    )}
    ${!finding.isCleared && html`<${Remedy} finding=${finding} onward=${onward} />`}
    <div class="beside quoted">
      ${
        withQuote &&
        quote &&
        html`<blockquote>
          ${spec && html`<a href=${specAddress(spec, requirement)}>${owner}</a>`}
          <${Markdown} text=${quote} />
        </blockquote>`
      }
      ${diff.length > 0 && html`<${Diff} lines=${diff} />`}
    </div>
  </div>`;
}

/**
 * An acknowledgement covers the findings in `also` too.
 * @param {{finding: Finding, also?: Finding[], onward?: () => void}} props
 */
export function Remedy({ finding, also: others = [], onward }) {
  const action = useAction();
  const [reason, setReason] = useDraft(`reason ${idOf(finding)}`, "");
  const { key, seen, domain, isStanding } = finding;
  const also = Object.fromEntries(others.map((each) => [each.key, each.seen]));
  const acknowledge = () =>
    action.run("acknowledge", { key, seen, domain, isStanding, reason, also }, () => {
      setReason(null);
      onward?.();
      acknowledged.value = [...acknowledged.value, key, ...Object.keys(also)];
    });
  const label = finding.rule
    ? "Why this is allowed"
    : finding.kind === "gap"
      ? "Why the requirement still holds"
      : "Why this is intended";
  return html`
    ${
      finding.canAcknowledge &&
      html`<${Actions} of=${action} onSubmit=${acknowledge} kind="inline">
        <${Field} label=${label} value=${reason} set=${setReason} hotkey="a" required />
        <${Button} kind="main">Acknowledge<//>
      <//>`
    }
    ${finding.brokenLink && html`<${Relink} link=${finding.brokenLink} />`}
    ${
      ["stale", "orphaned-spec"].includes(finding.kind) &&
      !finding.canAcknowledge &&
      html`<${Actions} of=${action} onSubmit=${() => action.run("fix-links", {})}>
        <${Button} kind=${finding.brokenLink ? "" : "main"} hotkey="a">Mend all links to what has moved<//>
      <//>`
    }
    <${Advice} text=${finding.suggestion} />`;
}

/** @param {{link: NonNullable<Finding["brokenLink"]>}} props */
function Relink({ link }) {
  const action = useAction();
  const [target, setTarget] = useDraft(`retarget ${JSON.stringify(link)}`, "");
  /** @param {string} newTarget */
  const replace = (newTarget) =>
    action.run("replace-link", { ...link, newTarget }, () => setTarget(null));
  return html`<${Actions} of=${action} onSubmit=${() => replace(target)} kind="inline">
    <${Field} label="The code that replaces it" placeholder="path::name" value=${target}
      set=${setTarget} pattern=".*\\S.*" required />
    <${Button} kind="main">Retarget the link<//>
    <${Button} onClick=${() => replace("")}>Remove the link<//>
  <//>`;
}
