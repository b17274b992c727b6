// One decision with its evidence, and its review.
import { useAnswer } from "#page/answers.js";
import { useDraft } from "#page/drafts.js";
import { html, useState } from "#page/libraries.js";
import { Actions, Button, Field, Overtaken, useAction } from "#page/parts/actions.js";
import {
  capital,
  counted,
  list,
  moment,
  Problem,
  section,
  Tag,
  Waiting,
} from "#page/parts/basics.js";
import { Diff } from "#page/parts/code.js";
import { Markdown } from "#page/parts/markdown.js";
import { timelineAddress } from "#page/routes.js";

/** @import { DecisionInFull, Moment } from "#page/shapes.js" */
/** @typedef {Record<"id" | "seen" | "title" | "rationale" | "consequences" | "requirement" | "scope", string>} Draft */

const SCOPES = ["local", "component", "cross-domain", "system"];
export const UNREVIEWED = ["draft", "verified", "conflict"];
/** @type {Record<string, string[]>} */
const STATUSES = {
  draft: ["to review", "warn"],
  verified: ["to review", "warn"],
  conflict: ["reviews disagree", "bad"],
  approved: ["approved", "good"],
  accepted: ["accepted", "good"],
  synced: ["written back", "good"],
  proposed: ["proposed", "note"],
  rejected: ["rejected", "bad"],
};
/** @type {Record<string, string>} What an edit means for a decision that has had a review. */
const CAUTIONS = {
  approved: "This has been approved. If you change it, it needs a new approval.",
  rejected: "This has been rejected. It stays so after your edit, until somebody approves it.",
  conflict: "One reviewer has rejected this. After your edit, only the rejection counts.",
};

/** @param {{of: string}} props */
export function Status({ of }) {
  const [word, tone] = Object.hasOwn(STATUSES, of) ? STATUSES[of] : [of];
  return html`<${Tag} tone=${tone}>${word}<//>`;
}

/** @param {{id: string, onward?: () => void, children?: unknown}} props */
export function Decision({ id, onward, children }) {
  const answer = useAnswer("decision", id);
  const [draft, setDraft] = useDraft(`decision ${id}`, /** @type {Draft | null} */ (null));
  const [isJustOpened, setJustOpened] = useState(false);
  const decision = answer.value;
  if (!decision) return html`<${Waiting} answer=${answer} />`;
  const { status, diff, moreLines, supersedes, model } = decision;
  const edit = () => {
    setDraft(draftOf(decision));
    setJustOpened(true);
  };
  /** @param {string | null} text */
  const prose = (text) => text && html`<${Markdown} text=${text} />`;
  /** @param {string[]} names */
  const codes = (names) => list(names, (each) => html`<code>${each}</code>`);
  const rest = moreLines > 0 && `${counted(moreLines, "more line")} are not shown. See git diff.`;
  const none = decision.onThisBranch
    ? "None of its files has changed on this branch."
    : `No change to its files was found on ${decision.branch}, which may be merged or not fetched.`;
  const evidence = diff.length
    ? html`<${Diff} lines=${diff} /><${Problem} tone="warn" text=${rest} />`
    : UNREVIEWED.includes(status) && html`<p class="quiet">${none}</p>`;
  const account = html`
    ${section("Why", prose(decision.rationale))}
    ${section("Consequences", prose(decision.consequences))}
    ${section("Proposed requirement", prose(decision.proposedRequirement))}
    ${!children && section("Supersedes", supersedes && html`<${Earlier} name=${supersedes} />`)}
    ${section("Files", codes(decision.affectedFiles))}
    ${section("Specs", codes(decision.affectedDomains))}
    ${section("Written to", codes(decision.syncedToSpecs))}
    ${section("Reviews", reviews(decision))}`;
  return html`
    <h2>${decision.title}</h2>
    <p class="quiet"><${Status} of=${status} /> <${Tag}>${decision.scope}<//>${" "}
      <code>${decision.id}</code> · ${decision.recorder}${model && `, drafted by ${model}`}
      ${decision.branch && ` · on ${decision.branch}`} · ${moment(decision.recordedAt)}
    </p>
    ${children}
    ${
      draft
        ? html`<${Problem} tone="warn" text=${CAUTIONS[status]} />`
        : html`<${Review} decision=${decision} onward=${onward} edit=${edit} />`
    }
    <div class="beside quoted">
      <div>
        <${Overtaken} draft=${draft} now=${decision} set=${setDraft}>${account}<//>
        ${draft ? html`<${Editor} draft=${draft} set=${setDraft} isJustOpened=${isJustOpened} />` : account}
      </div>
      ${section("Evidence", evidence)}
    </div>`;
}

/** @param {{name: string}} props */
function Earlier({ name }) {
  const entry = entryNamed(useAnswer("timeline").value, name);
  return html`<a href=${timelineAddress(name)}>${entry ? `${entry.label}: ${entry.title}` : name}</a>`;
}

/** @type {(entries?: Moment[], name?: string) => Moment | undefined} */
export const entryNamed = (entries, name) =>
  entries?.find((each) => name && [each.key, each.decision, each.label].includes(name));

/** @param {DecisionInFull} decision */
export const reviews = (decision) =>
  list(
    decision.reviews,
    ({ verdict, by, at, note }) =>
      html`${capital(verdict)} by ${by} <small>${moment(at)}</small>${note && html`<p>“${note}”</p>`}`,
  );

/** @param {{decision: DecisionInFull, onward?: () => void, edit: () => void}} props */
function Review({ decision: { id, seen, status, canWriteBack }, onward, edit }) {
  const action = useAction();
  const [note, setNote] = useDraft(`note ${id}`, "");
  /** @param {string} verdict */
  const review = (verdict) =>
    action.run("review-decision", { id, seen, verdict, note }, () => {
      setNote(null);
      onward?.();
    });
  const writeBack = () => action.run("write-back", { id, seen }, onward);
  const isOpen = UNREVIEWED.includes(status);
  if (!isOpen && status !== "approved" && status !== "rejected") return null;
  const nextStep = canWriteBack
    ? html`<${Button} kind="main" hotkey="a" onClick=${writeBack}>Write it into the specs<//>`
    : html`<span class="quiet">It is written into the specs where it was recorded.</span>`;
  return html`<${Actions} of=${action} kind="inline sticky">
    ${
      status === "approved"
        ? nextStep
        : html`<${Button} kind=${isOpen && "main"} hotkey="a" onClick=${() => review("approved")}>
            ${isOpen ? "Approve" : "Approve after all"}
          <//>`
    }
    ${status !== "rejected" && html`<${Button} hotkey="r" onClick=${() => review("rejected")}>Reject<//>`}
    ${isOpen && html`<${Button} kind="harmless" hotkey="e" onClick=${edit}>Edit<//>`}
    <${Field} label="Note" placeholder="Optional" value=${note} set=${setNote} />
  <//>`;
}

/** @type {(decision: DecisionInFull) => Draft} */
function draftOf({ id, seen, title, rationale, consequences, proposedRequirement, scope }) {
  return {
    id,
    seen,
    title,
    rationale,
    consequences,
    requirement: proposedRequirement ?? "",
    scope,
  };
}

/** @param {{draft: Draft, set: (draft: Draft | null) => void, isJustOpened: boolean}} props */
function Editor({ draft, set, isJustOpened }) {
  const action = useAction();
  const save = () => action.run("edit-decision", draft, () => set(null));
  /** @type {(label: string, name: keyof Draft, rows?: number) => unknown} */
  const field = (label, name, rows) =>
    html`<${Field} label=${label} rows=${rows} value=${draft[name]} isFirst=${isJustOpened && !rows}
      set=${(/** @type {string} */ text) => set({ ...draft, [name]: text })} />`;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => set({ ...draft, scope: event.currentTarget.value });
  return html`<${Actions} of=${action} onSubmit=${save}>
    ${field("Title", "title")}
    ${field("Why", "rationale", 4)}
    ${field("Consequences", "consequences", 3)}
    ${field("Proposed requirement", "requirement", 2)}
    <label class="field"><span>Scope</span>
      <select value=${draft.scope} onChange=${choose}>
        ${SCOPES.map((each) => html`<option>${each}</option>`)}
      </select>
    </label>
    <${Button} kind="main">Save<//>
    <${Button} onClick=${() => set(null)}>Cancel<//>
  <//>`;
}
