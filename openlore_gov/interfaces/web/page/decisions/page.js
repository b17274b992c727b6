import { useAnswer } from "#page/answers.js";
import { Decision, Status } from "#page/decisions/decision.js";
import { Timeline } from "#page/decisions/timeline.js";
import { Undecided } from "#page/decisions/undecided.js";
import { html } from "#page/libraries.js";
import { Empty, Problems, Tabs, Waiting } from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { address } from "#page/routes.js";

/** @param {{given: import("#page/routes.js").Given}} props */
export function DecisionsPage({ given }) {
  const count = useAnswer("decisions").value?.waiting.length;
  const missing = useAnswer("undecided").value?.length;
  const parts = [
    { title: "Review", view: Queue, count },
    { title: "Timeline", view: Timeline, show: "timeline" },
    { title: "Missing decisions", view: Undecided, show: "missing", count: missing },
  ];
  const shown = parts.find((each) => each.show === given.show) ?? parts[0];
  const tabs = parts.map((each) => ({
    ...each,
    to: address("decisions", { show: each.show }),
    isShown: each === shown,
  }));
  return html`<div class="toolbar"><${Tabs} tabs=${tabs} /></div>
    <${shown.view} id=${given.id} />`;
}

/** @param {{id?: string}} props */
function Queue({ id }) {
  const answer = useAnswer("decisions");
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const { waiting, approved, problems } = answer.value;
  const rows = [...waiting, ...approved].map((each) => ({
    to: address("decisions", { id: each.id }),
    title: each.title,
    about: [each.id, each.scope, !each.onThisBranch && each.branch].filter(Boolean).join(" · "),
    words: each.rationale,
    tag: each.status === "conflict" && html`<${Status} of=${each.status} />`,
    group:
      each.status === "approved"
        ? "Approved, not yet in the specs"
        : each.onThisBranch
          ? "On this branch"
          : "On other branches",
  }));
  const empty = html`<${Empty} title="No decision waits for review">
    Agents record them with the <code>record_decision</code> tool, and people
    with <code>openlore decisions record</code>. Earlier ones and ADRs are on
    the <a href=${address("decisions", { show: "timeline" })}>timeline</a>.
  <//>`;
  /** @param {() => void} onward */
  const show = (onward) => html`<${Decision} id=${id} onward=${onward} />`;
  return html`<${Problems} of=${problems} />
    <${Split} rows=${rows} chosen=${id && address("decisions", { id })} show=${show} empty=${empty} />`;
}
