import { useAnswer } from "#page/answers.js";
import { Learning, learningAddress, NewLearning } from "#page/learnings/learning.js";
import { Mode } from "#page/learnings/modes.js";
import { html } from "#page/libraries.js";
import { Empty, moment, Problems, Tag, Waiting } from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { canAct } from "#page/server.js";

/** @import { Answers } from "#page/shapes.js" */

const GROUPS = ["To review", "Active", "No longer in force"];
const NEW = "new";

/** @param {Answers["learnings"]["learnings"][0]} x */
const rank = (x) => (x.waits ? 0 : x.status === "active" ? 1 : 2);

/** @param {{given: import("#page/routes.js").Given}} props */
export function LearningsPage({ given: { id } }) {
  const answer = useAnswer("learnings");
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const { learnings, modes, override, problems = [] } = answer.value;
  const rows = learnings
    .toSorted((a, b) => rank(a) - rank(b))
    .map((each) => ({
      to: learningAddress(each.id),
      title: each.statement,
      about: each.scope,
      words: each.id,
      tag: tag(each),
      group: GROUPS[rank(each)],
    }));
  const suspended = override
    ? [`the guard is overridden until ${moment(override.until)}: ${override.reason}`]
    : [];
  const empty = html`<${Empty} title="Nothing has been learned yet">
    Run <code>openlore connect</code>, then correct your agent as you always do. The correction
    appears here as a proposal. Once you approve it, every teammate's agent is told.
  <//>`;
  /** @param {() => void} onward */
  const show = (onward) =>
    html`<${id === NEW ? NewLearning : Learning} id=${id} onward=${onward} />`;
  return html`
    ${
      modes &&
      html`<div class="toolbar">
        <span>${canAct && html`<a class="button" href=${learningAddress(NEW)}>New learning</a>`}</span>
        <${Mode} of="learning" mode=${modes.learning} />
        <${Mode} of="guard" mode=${modes.guard} />
      </div>`
    }
    <${Problems} of=${[...problems, ...suspended]} />
    <${Split} rows=${rows} chosen=${id && learningAddress(id)} show=${show} empty=${empty} />`;
}

/** @param {Answers["learnings"]["learnings"][0]} learning */
function tag({ status, waits, required }) {
  if (status === "active" && waits) return html`<${Tag} tone="warn">conflict<//>`;
  if (status !== "active" && !waits) return html`<${Tag}>${status}<//>`;
  return required && html`<${Tag} tone="bad">required<//>`;
}
