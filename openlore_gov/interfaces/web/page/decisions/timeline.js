// ADRs and reviewed decisions by date, with what superseded what.
import { useAnswer } from "#page/answers.js";
import { Adr } from "#page/decisions/adr.js";
import { Decision, entryNamed, Status } from "#page/decisions/decision.js";
import { html } from "#page/libraries.js";
import { Empty, Waiting } from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { timelineAddress } from "#page/routes.js";

/** @import { Moment } from "#page/shapes.js" */

/** @param {{id?: string}} props */
export function Timeline({ id }) {
  const answer = useAnswer("timeline");
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const byKey = new Map(answer.value.map((each) => [each.key, each]));
  /** @param {string[]} keys */
  const entries = (keys) => keys.flatMap((key) => byKey.get(key) ?? []);
  /** @param {Moment} entry */
  const relations = (entry) => [
    ...entries(entry.supersededBy).map((other) => ({ verb: "Superseded by", other })),
    ...entries(entry.supersedes).map((other) => ({ verb: "Supersedes", other })),
  ];
  const rows = answer.value.map((each) => ({
    to: timelineAddress(each.key),
    title: each.title,
    about: [each.label, day(each), ...relations(each).map((x) => `${x.verb} ${x.other.label}`)]
      .filter(Boolean)
      .join(" · "),
    words: `${each.status} ${each.summary}`,
    tag: html`<${Status} of=${each.status} />`,
    kind: `moment ${each.supersededBy.length ? "past" : ""}`,
    group: day(each).slice(0, 4) || "Not committed",
  }));
  const entry = entryNamed(answer.value, id);
  function show() {
    if (!entry) {
      return html`<${Empty} title="There is no ${id} on the timeline">
        It may wait for its review, or be on another branch.
      <//>`;
    }
    const lineage = relations(entry).map(
      ({ verb, other }) => html`<p class="notice ${verb === "Supersedes" ? "note" : "warn"}">
        ${verb} <a href=${timelineAddress(other.key)}>${other.label}: ${other.title}</a>
      </p>`,
    );
    return html`<${entry.adr ? Adr : Decision} entry=${entry} id=${entry.decision}>${lineage}<//>`;
  }
  const empty = html`<${Empty} title="Nothing has been decided yet">
    ADRs, as in <code>docs/adr/</code>, and reviewed decisions appear here by date. Record a
    decision with <code>openlore decisions record</code>.
  <//>`;
  const chosen = id && timelineAddress(entry?.key ?? id);
  return html`<${Split} rows=${rows} chosen=${chosen} show=${show} empty=${empty} />`;
}

/** @param {Moment} entry Its day as YYYY-MM-DD, in the reader's time zone like all other times. */
const day = ({ date, time }) => (time ? new Date(time).toLocaleDateString("sv") : date);
