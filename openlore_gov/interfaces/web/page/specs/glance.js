// How far the requirements are guarded, in the figures that `openlore init` gives.
import { useAnswer } from "#page/answers.js";
import { html } from "#page/libraries.js";
import { counted, Problem, Waiting } from "#page/parts/basics.js";
import { address } from "#page/routes.js";
import { MEANINGS, useStates } from "#page/specs/states.js";

export const NoSpecs = () => html`Specs of OpenSpec, spec-kit, Kiro, BMAD and Gherkin are read where
  they are. Write one, or let a model draft them from the code with <code>openlore generate</code>.`;

export function Glance() {
  const answer = useAnswer("specs");
  const { listed, count, whyUncounted } = useStates(
    useAnswer("already-false").value?.findings ?? [],
  );
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const total = listed.flatMap((each) => each.requirements).length;
  if (!total) return html`<section><h3>There are no specs yet</h3><p><${NoSpecs} /></p></section>`;
  const words = Object.keys(MEANINGS).filter((word) => word !== "history" || count(word) !== "0");
  return html`<section>
    <h3>Of ${counted(total, "requirement")} in ${counted(listed.length, "spec")}</h3>
    <div class="glance">
      ${words.map(
        (only) => html`<a href=${address("specs", { show: "requirements", only })}>
          <strong>${count(only)}</strong> ${only} <small>${MEANINGS[only]}.</small>
        </a>`,
      )}
    </div>
    <${Problem} text=${whyUncounted} tone="warn" />
    <p class="quiet">
      To let more of them block, go through
      the <a href=${address("specs", { show: "suggestions" })}>link suggestions</a>.
    </p>
  </section>`;
}
