import { useAnswer } from "#page/answers.js";
import { html } from "#page/libraries.js";
import { counted, number, Tabs } from "#page/parts/basics.js";
import { address } from "#page/routes.js";
import { useDrift } from "#page/specs/drift.js";
import { Findings } from "#page/specs/findings.js";
import { Requirements } from "#page/specs/requirements.js";
import { Suggestions } from "#page/specs/suggestions.js";

/** @param {{given: import("#page/routes.js").Given}} props */
export function SpecsPage({ given }) {
  const count = useDrift().findings.filter((each) => !each.isCleared).length;
  const every = useAnswer("specs").value?.specs.flatMap((each) => each.requirements) ?? [];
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
  const linked = number(every.filter((each) => each.links.length).length);
  return html`
    <div class="toolbar">
      <${Tabs} tabs=${tabs} />
      ${every.length > 0 && html`<small>${linked} of ${counted(every.length, "requirement")} linked</small>`}
    </div>
    <${shown.view} given=${given} />`;
}
