// A requirement beside the code that it may be about.
import { useAnswer } from "#page/answers.js";
import { html, useState } from "#page/libraries.js";
import { Actions, Button, useAction } from "#page/parts/actions.js";
import { capital, Empty, Tag, Waiting, Words } from "#page/parts/basics.js";
import { Source } from "#page/parts/code.js";
import { Split } from "#page/parts/lists.js";
import { Markdown } from "#page/parts/markdown.js";
import { address, codeAddress, specAddress, timelineAddress } from "#page/routes.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Suggestion } from "#page/shapes.js" */

/** @param {{spec?: string | null, requirement?: string | null, target?: string | null}} given */
const addressOf = ({ spec, requirement, target }) =>
  address("specs", { show: "suggestions", spec, requirement, target });

/** @param {Suggestion} x */
const to = (x) => addressOf({ ...x, spec: x.adr ?? x.label });

/** @param {{given: Given}} props */
export function Suggestions({ given }) {
  const answer = useAnswer("suggestions");
  // Finding them again takes a while, and what was judged is not to wait for that.
  const [judged, setJudged] = useState(/** @type {string[]} */ ([]));
  if (!answer.value) return html`<${Waiting} answer=${answer} what="Looking for links" />`;
  const open = answer.value.filter((each) => !judged.includes(to(each)));
  const rows = open
    .toSorted((a, b) => Number(b.confident) - Number(a.confident))
    .map((each) => ({
      to: to(each),
      title: each.requirement ?? each.adr ?? each.label,
      about: each.target,
      words: each.label,
      tag: html`<${Tag} tone=${each.confident ? "good" : ""}>${each.score.toFixed(2)}<//>`,
      group: each.confident ? "Confident" : "Possible",
    }));
  const chosen = given.target ? addressOf(given) : undefined;
  const suggestion = open.find((each) => to(each) === chosen);
  /** @param {() => void} onward */
  function show(onward) {
    const done = () => {
      setJudged((earlier) => [...earlier, `${chosen}`]);
      onward();
    };
    return suggestion
      ? html`<${One} suggestion=${suggestion} done=${done} />`
      : html`<${Empty} title="This is no longer suggested">It was accepted or rejected.<//>`;
  }
  const empty = html`<${Empty} title="No link is suggested">
    Suggestions come for requirements that have no link, from their words and from git's history.
    You can also add a link with <code>openlore link add</code>.
  <//>`;
  return html`<${Split} rows=${rows} chosen=${chosen} show=${show} empty=${empty} />`;
}

/** @param {{suggestion: Suggestion, done: () => void}} props */
function One({ suggestion, done }) {
  const { label, requirement, adr, path, symbol, target } = suggestion;
  const file = useAnswer("file", path);
  const action = useAction();
  const spec = useAnswer("specs").value?.specs.find((each) => each.name === label);
  /** @param {boolean} accept */
  const judge = (accept) => action.run("judge-suggestion", { ...suggestion, accept }, done);
  const owner = adr ?? [label, requirement].filter(Boolean).join(" › ");
  return html`
    <h2><a href=${adr ? timelineAddress(adr) : specAddress(label, requirement)}>${owner}</a></h2>
    <p class="quiet"><${Words} text=${capital(suggestion.evidence.join("; "))} /></p>
    <${Actions} of=${action} kind="sticky">
      <${Button} kind="main" hotkey="a" onClick=${() => judge(true)}>Accept<//>
      <${Button} hotkey="r" onClick=${() => judge(false)}>Reject<//>
    <//>
    <div class="beside quoted">
      ${
        spec &&
        html`<blockquote>
          ${
            requirement
              ? html`<${Wording} spec=${label} name=${requirement} />`
              : html`<${Markdown} text=${spec.purpose} />`
          }
        </blockquote>`
      }
      <div>
        <p><a href=${codeAddress(path, symbol)}><code>${target}</code></a>${" "}
          ${suggestion.advisory && html`<${Tag}>advisory<//>`}
          ${suggestion.lenient && html`<${Tag}>lenient<//>`}</p>
        ${file.value ? html`<${Source} file=${file.value} symbol=${symbol} />` : html`<${Waiting} answer=${file} />`}
      </div>
    </div>`;
}

/** @param {{spec: string, name: string}} props */
function Wording({ spec, name }) {
  const answer = useAnswer("requirement", spec, name);
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const scenarios = answer.value.scenarios.map(
    (each) => `#### ${each.name}\n${each.steps.map((step) => `- ${step}`).join("\n")}`,
  );
  return html`<${Markdown} text=${[answer.value.text, ...scenarios].join("\n\n")} />`;
}
