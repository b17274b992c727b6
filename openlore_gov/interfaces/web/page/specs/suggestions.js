// A requirement beside the code that it may be about.
import { useAnswer } from "#page/answers.js";
import { html, useState } from "#page/libraries.js";
import { Actions, Button, useAction } from "#page/parts/actions.js";
import { capital, counted, Empty, list, section, Tag, Waiting, Words } from "#page/parts/basics.js";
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

/** @param {Suggestion} x Suggestions with one owner are rivals. */
const ownerOf = (x) => x.adr ?? [x.label, x.requirement].filter(Boolean).join(" › ");

/** @param {{given: Given}} props */
export function Suggestions({ given }) {
  const answer = useAnswer("suggestions");
  // Finding them again takes a while, and what was judged is not to wait for that.
  const [judged, setJudged] = useState(/** @type {string[]} */ ([]));
  if (!answer.value) return html`<${Waiting} answer=${answer} what="Looking for links" />`;
  const open = answer.value.filter((each) => !judged.includes(to(each)));
  // An owner stands where its best suggestion would, with the rivals right after that one.
  const best = open.toSorted(
    (a, b) => Number(b.confident) - Number(a.confident) || b.score - a.score,
  );
  const byOwner = Map.groupBy(best, ownerOf);
  const rows = [...byOwner.values()].flatMap((rivals) =>
    rivals.map((each) => ({
      to: to(each),
      title: each.requirement ?? each.adr ?? each.label,
      about: each.target,
      words: each.label,
      tag: html`<${Score} of=${each} />`,
      group: rivals[0].confident ? "Confident" : "Possible",
    })),
  );
  const chosen = given.target ? addressOf(given) : undefined;
  const suggestion = open.find((each) => to(each) === chosen);
  /** @param {() => void} onward */
  function show(onward) {
    const done = () => {
      setJudged((earlier) => [...earlier, `${chosen}`]);
      onward();
    };
    if (!suggestion) {
      return html`<${Empty} title="This is no longer suggested">
        It may have been judged, or its requirement may have another link by now.
      <//>`;
    }
    const rivals = byOwner.get(ownerOf(suggestion))?.filter((each) => each !== suggestion);
    return html`<${One} suggestion=${suggestion} rivals=${rivals} done=${done} />`;
  }
  const empty = html`<${Empty} title="No link is suggested">
    Suggestions come for requirements that have no link, from their words and from git's history.
    You can also add a link with <code>openlore link add</code>.
  <//>`;
  const total = html`<p class="quiet">${counted(open.length, "suggestion")} left</p>`;
  return html`<${Split} rows=${rows} chosen=${chosen} show=${show} empty=${empty} after=${total} />`;
}

/** @param {{of: Suggestion}} props */
const Score = ({ of }) =>
  html`<${Tag} tone=${of.confident ? "good" : ""}>${of.score.toFixed(2)}<//>`;

/** @param {{suggestion: Suggestion, rivals?: Suggestion[], done: () => void}} props */
function One({ suggestion, rivals, done }) {
  const { label, requirement, adr, path, symbol, target } = suggestion;
  const file = useAnswer("file", path);
  const action = useAction();
  const spec = useAnswer("specs").value?.specs.find((each) => each.name === label);
  /** @param {boolean} accept */
  const judge = (accept, advisory = suggestion.advisory) =>
    action.run("judge-suggestion", { ...suggestion, accept, advisory }, done);
  return html`
    <h2><a href=${adr ? timelineAddress(adr) : specAddress(label, requirement)}>${ownerOf(suggestion)}</a></h2>
    <p class="quiet"><${Words} text=${capital(suggestion.evidence.join("; "))} /></p>
    <${Actions} of=${action} kind="sticky">
      <${Button} kind="main" hotkey="a" onClick=${() => judge(true)}>Accept<//>
      ${
        !(adr || suggestion.advisory) &&
        html`<${Button} onClick=${() => judge(true, true)}>Accept as advisory<//>`
      }
      <${Button} hotkey="r" onClick=${() => judge(false)}>Reject<//>
    <//>
    ${section(
      "Also suggested for it",
      list(rivals, (x) => html`<${Score} of=${x} /> <a href=${to(x)}><code>${x.target}</code></a>`),
    )}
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
