import { html } from "#page/libraries.js";
import { Tabs } from "#page/parts/basics.js";
import { address } from "#page/routes.js";
import { Findings } from "#page/specs/findings.js";
import { Requirements } from "#page/specs/requirements.js";
import { Review, useBlockingCount } from "#page/specs/review.js";
import { Suggestions } from "#page/specs/suggestions.js";

/** @param {{given: import("#page/routes.js").Given}} props */
export function SpecsPage({ given }) {
  const count = useBlockingCount();
  const parts = [
    { title: "This branch", view: Review, show: "review", count },
    { title: "Requirements", view: Requirements, show: "requirements" },
    { title: "Drift", view: Findings, show: "drift" },
    { title: "Link suggestions", view: Suggestions, show: "suggestions" },
  ];
  const asked = given.show ?? (given.spec && "requirements");
  const shown = parts.find((each) => each.show === asked) ?? parts[0];
  const tabs = parts.map((each) => ({
    ...each,
    to: address("specs", { show: each.show }),
    isShown: each === shown,
  }));
  return html`<div class="toolbar"><${Tabs} tabs=${tabs} /></div>
    <${shown.view} given=${given} />`;
}
