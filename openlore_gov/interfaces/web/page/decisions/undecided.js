// Changes that seem to alter the architecture and have no decision, with the two answers.
import { useAnswer } from "#page/answers.js";
import { useDraft } from "#page/drafts.js";
import { html } from "#page/libraries.js";
import { Actions, Button, Field, useAction } from "#page/parts/actions.js";
import {
  Advice,
  capital,
  Empty,
  list,
  Problems,
  section,
  Tag,
  Waiting,
  Words,
} from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { address } from "#page/routes.js";
import { canAct } from "#page/server.js";

/** @import { UndecidedChange } from "#page/shapes.js" */

/** @param {string} [id] */
export const undecidedAddress = (id) => address("decisions", { show: "missing", id });

/** @param {{id?: string}} props */
export function Undecided({ id }) {
  const [own, earlier] = [useAnswer("undecided"), useAnswer("undecided-commits")];
  const changes = [...(own.value ?? []), ...(earlier.value?.changes ?? [])];
  const isWhole = [own, earlier].every((each) => each.value || each.error);
  const looking = html`<${Waiting} answer=${{}} what="Reading the latest commits" />`;
  // The list waits for the branch, whose change comes first.
  if (!(isWhole || own.value?.length)) return looking;
  const problems = [own.error, earlier.error].flatMap((each) => each ?? []);
  const latest = `the last ${earlier.value?.commits} commits`;
  const rows = changes.map((each) => ({
    to: undecidedAddress(each.id),
    title: headline(each),
    about: each.commit && `${each.commit.date} · ${each.commit.subject}`,
    tag: each.isBlocking && html`<${Tag} tone="bad">blocks<//>`,
    group: each.commit ? `In ${latest}` : "On this branch",
  }));
  const chosen = changes.find((each) => each.id === id);
  /** @param {() => void} onward */
  function show(onward) {
    if (chosen) return html`<${Change} of=${chosen} onward=${onward} />`;
    if (!isWhole) return looking;
    return html`<${Empty} title="This change has its answer">Or it is on another branch.<//>`;
  }
  const empty =
    !problems.length &&
    html`<${Empty} title="No decision seems to be missing">
      A change is listed here if it adds a dependency, a service, a table or the like, and brings no
      ADR or decision. This branch and ${latest} before it were read.
    <//>`;
  return html`<${Problems} of=${[...new Set(problems)]} />
    <${Split} rows=${rows} chosen=${id && undecidedAddress(id)} show=${show} empty=${empty}
      after=${!isWhole && looking} />`;
}

/** @param {UndecidedChange} change One with no signs starts with a path, whose case must stay. */
const headline = ({ message, signs }) => (signs.length ? capital(message) : message);

/** @param {{of: UndecidedChange, onward: () => void}} props */
function Change({ of: change, onward }) {
  const { commit, signs, suggestion, isBlocking } = change;
  const seen = list(
    signs,
    ({ text, path, line }) =>
      html`<${Words} text=${capital(text)} /> <small><code>${path}:${line}</code></small>`,
  );
  return html`
    <h2>${headline(change)}</h2>
    <p class="quiet">
      ${isBlocking && html`<${Tag} tone="bad">blocks<//> `}
      ${commit ? html`<code>${commit.oid.slice(0, 10)}</code> ${commit.date} · ${commit.subject}` : "On this branch, with uncommitted work"}
    </p>
    ${section("What was seen", seen)}
    ${section(
      "What to do",
      canAct && signs.length
        ? html`<${Answers} of=${change} onward=${onward} />`
        : html`<${Advice} text=${suggestion ?? "If it was a decision, write an ADR that names it: openlore adr new TITLE"} />`,
    )}`;
}

/** @param {{of: UndecidedChange, onward: () => void}} props */
function Answers({ of: { id, seen, title: proposed, commit: label }, onward }) {
  const [drafting, dismissing] = [useAction(), useAction()];
  const [title, setTitle] = useDraft(`adr title ${id}`, "");
  const [reason, setReason] = useDraft(`no decision ${id}`, "");
  const commit = label?.oid ?? "";
  function done() {
    setTitle(null);
    setReason(null);
    onward();
  }
  const draft = () => drafting.run("draft-adr", { commit, title: title || proposed }, done);
  const dismiss = () => dismissing.run("say-no-decision", { commit, seen, reason }, done);
  return html`
    <p>If others must live with this choice, draft an ADR. It is written as proposed, for you to finish.</p>
    <${Actions} of=${drafting} onSubmit=${draft} kind="inline">
      <${Field} label="Title of the ADR" placeholder=${proposed} value=${title} set=${setTitle} hotkey="a" />
      <${Button} kind="main">Draft an ADR<//>
    <//>
    <${Actions} of=${dismissing} onSubmit=${dismiss} kind="inline">
      <${Field} label="Or say why it needs no decision" value=${reason} set=${setReason} hotkey="r" required />
      <${Button}>No decision is needed<//>
    <//>`;
}
