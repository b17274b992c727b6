// One learning: its words and scope, its conflicts, and its review.
import { useAnswer } from "#page/answers.js";
import { useDraft } from "#page/drafts.js";
import { Origin } from "#page/learnings/origin.js";
import { html, useEffect, useRef, useState } from "#page/libraries.js";
import { Actions, Button, Field, Overtaken, useAction } from "#page/parts/actions.js";
import {
  capital,
  list,
  moment,
  Problem,
  section,
  Tag,
  Waiting,
  Words,
} from "#page/parts/basics.js";
import { address, go } from "#page/routes.js";

/** @import { Learning as Brief, LearningInFull } from "#page/shapes.js" */
/** @typedef {{statement: string, paths: string, topics: string, seen?: string}} Draft */

const TYPING_MS = 200;
/** @type {Record<string, string>} */
const TONES = { pending: "warn", active: "good" };

/** @param {string} id */
export const learningAddress = (id) => address("learnings", { id });

/** @param {{id: string, onward: () => void}} props */
export function Learning({ id, onward }) {
  const answer = useAnswer("learning", id);
  const learning = answer.value;
  if (!learning) return html`<${Waiting} answer=${answer} />`;
  const { status, stops, missing, supersededBy } = learning;
  /** @type {(verb: string, other: string) => unknown} */
  const relation = (verb, other) =>
    html`<p class="notice note">${verb} <a href=${learningAddress(other)}>${other}</a></p>`;
  const steps = list(
    learning.history,
    ({ what, by, time, statement }) => html`${capital(what)} by ${by} <small>${moment(time)}</small>
      ${statement !== learning.statement && html`<p class="quiet">“${statement}”</p>`}`,
  );
  const absent = missing.length > 0 && `there is no \`${missing.join("`, `")}\` here yet.`;
  return html`
    <h2><${Words} text=${learning.statement} /></h2>
    <p class="quiet">
      <${Tag} tone=${TONES[status]}>${status === "pending" ? "proposed" : status}<//>${" "}
      ${learning.required && html`<${Tag} tone="bad">required<//> `}
      <code>${id}</code> · Scope: ${learning.scope}
    </p>
    ${stops && html`<p><${Words} text=${`It stops ${stops}.`} /></p>`}
    <${Problem} tone="warn" text=${learning.note} />
    <${Problem} tone="warn" text=${TONES[status] && absent} />
    ${learning.supersedes.map((each) => relation("Supersedes", each))}
    ${supersededBy && relation("Superseded by", supersededBy)}
    <${Review} learning=${learning} onward=${onward} />
    <${Origin} learning=${learning} />
    ${section("History", steps)}`;
}

/** @param {{learning: LearningInFull, onward: () => void}} props */
function Review({ learning, onward }) {
  const action = useAction();
  const { id, status, statement, paths, topics, required } = learning;
  const [draft, keepDraft] = useDraft(`learning ${id}`, /** @type {Draft | null} */ (null));
  const [isJustOpened, setJustOpened] = useState(false);
  /** @param {Draft | null} next A refusal was of the earlier words. */
  const setDraft = (next) => {
    keepDraft(next);
    action.reset();
  };
  const ofDraft = useConflicts(id, draft);
  const conflicts = action.conflicts ?? (draft && ofDraft) ?? learning.conflicts;
  /** @type {(verb: string, settlement?: string) => void} */
  const act = (verb, settlement) => {
    const against = conflicts.map((each) => each.id);
    const given = { id, verb, settlement, against, seen: (draft ?? learning).seen };
    action.run("review-learning", { ...given, wording: draft && wording(draft) }, () => {
      setDraft(null);
      if (verb !== "edit" && (status === "pending" || settlement)) onward();
    });
  };
  /** @type {(label: string, verb: string, more?: object, settlement?: string) => unknown} */
  const button = (label, verb, more, settlement) =>
    html`<${Button} ...${more} onClick=${() => act(verb, settlement)}>${label}<//>`;
  const main = { kind: "main", hotkey: "a" };
  const edit = () => {
    setJustOpened(true);
    setDraft({
      statement,
      paths: paths.join("\n"),
      topics: topics.join("\n"),
      seen: learning.seen,
    });
  };
  const approval = conflicts.length
    ? [
        button(`Replace the other${conflicts.length > 1 ? "s" : ""}`, "approve", main, "replace"),
        !draft && conflicts.some((each) => each.scope === learning.scope)
          ? html`<${Button} onClick=${edit}>Give it another scope, to keep both<//>`
          : button("Keep both, each in its scope", "approve", {}, "keep_both"),
        button("They do not conflict", "approve", {}, "compatible"),
      ]
    : status === "active"
      ? draft && button("Save", "edit", main)
      : button(status === "pending" ? "Approve" : "Approve again", "approve", main);
  return html`
    <${Overtaken} draft=${draft} now=${learning} set=${setDraft} />
    ${conflicts.map(conflict)}
    <${Actions} of=${action}>
      ${draft && html`<${Fields} draft=${draft} set=${setDraft} isRule=${required} takesFocus=${isJustOpened} />`}
      ${approval}
      ${draft && status === "pending" && button("Save for later", "edit")}
      ${
        draft
          ? html`<${Button} onClick=${() => setDraft(null)}>Cancel<//>`
          : [
              html`<${Button} kind="harmless" hotkey="e" onClick=${edit}>Edit<//>`,
              status === "pending" && button("Decline", "decline", { hotkey: "r" }),
              status === "active" && button("Forget", "forget", { hotkey: "r" }),
            ]
      }
    <//>`;
}

/**
 * What a draft would conflict with. It is asked when the typing pauses, and the last answer stands
 * until the next.
 * @param {string} id
 * @param {Draft | null} draft
 */
function useConflicts(id, draft) {
  const typed = JSON.stringify(draft && wording(draft));
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const last = useRef(/** @type {Brief[] | undefined} */ (undefined));
  last.current = useAnswer("conflicts", id, asked).value ?? last.current;
  return last.current;
}

/** @param {Brief} other */
const conflict = (other) => html`<p class="notice warn">
  Conflicts with <a href=${learningAddress(other.id)}><${Words} text=${other.statement} /></a>
  ${" "}<small>Scope: ${other.scope}</small>
</p>`;

export function NewLearning() {
  const action = useAction();
  const [draft, setDraft] = useDraft("new learning", { statement: "", paths: "", topics: "" });
  const propose = () =>
    action.run("add-learning", wording(draft), ({ id }) => {
      setDraft(null);
      go(learningAddress(id));
    });
  return html`<h2>A new learning</h2>
    <${Actions} of=${action} onSubmit=${propose}>
      <${Fields} draft=${draft} set=${setDraft} takesFocus />
      <${Button} kind="main">Propose<//>
    <//>`;
}

/** @param {{draft: Draft, set: (draft: Draft) => void, isRule?: boolean, takesFocus: boolean}} props */
function Fields({ draft, set, isRule, takesFocus }) {
  const hint = isRule
    ? "With no paths, a rule is enforced everywhere. Topics only say when agents are told of it."
    : "With no paths and no topics, it holds in the whole repository.";
  /** @type {(label: string, name: keyof Draft, more: object) => unknown} */
  const field = (label, name, more) =>
    html`<${Field} label=${label} rows="2" value=${draft[name]} ...${more}
      set=${(/** @type {string} */ text) => set({ ...draft, [name]: text })} />`;
  return html`
    ${field("Statement", "statement", { required: true, isFirst: takesFocus })}
    <div class="beside">
      ${field("Paths", "paths", { placeholder: "Folders, files or globs, one to a line" })}
      ${field("Topics", "topics", { placeholder: "Kinds of work, one to a line" })}
    </div>
    <small class="field">${hint}</small>`;
}

/** @param {Draft} draft */
function wording({ statement, paths, topics }) {
  /** @param {string} text */
  const lines = (text) => text.split("\n").flatMap((line) => line.trim() || []);
  return { statement, paths: lines(paths), topics: lines(topics) };
}
