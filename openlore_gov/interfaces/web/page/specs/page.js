import { html } from "#page/libraries.js";
import { number, Tabs } from "#page/parts/basics.js";
import { address } from "#page/routes.js";
import { useDrift } from "#page/specs/drift.js";
import { Findings } from "#page/specs/findings.js";
import { Requirements } from "#page/specs/requirements.js";
import { Suggestions } from "#page/specs/suggestions.js";

/** @param {{given: import("#page/routes.js").Given}} props */
export function SpecsPage({ given }) {
  const { findings, isWhole } = useDrift();
  const open = findings.filter((each) => !each.isCleared);
  // As in the header, a count is of what closes the gate.
  const count = open.filter((each) => each.isBlocking).length;
  const older = open.filter((each) => each.isStanding).length;
  const parts = [
    { title: "Requirements", view: Requirements },
    { title: "Drift", view: Findings, show: "drift", count },
    { title: "Link suggestions", view: Suggestions, show: "suggestions" },
  ];
  const shown = parts.find((each) => each.show === given.show) ?? parts[0];
  const tabs = parts.map((each) => ({
    ...each,
    to: address("specs", { show: each.show }),
    isShown: each === shown,
  }));
  const summary = [
    `${number(count)} blocking`,
    `${number(open.length - count - older)} more on this branch`,
    `${number(older)} older`,
  ].join(" · ");
  return html`
    <div class="toolbar">
      <${Tabs} tabs=${tabs} />
      ${isWhole && open.length > 0 && html`<small>Findings: ${summary}</small>`}
    </div>
    <${shown.view} given=${given} />`;
}
