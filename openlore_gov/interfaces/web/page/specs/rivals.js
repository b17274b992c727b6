// One requirement beside the code that it may be about, and the keys that answer for it.
import { useAnswer } from "#page/answers.js";
import { html, useEffect, useRef, useState } from "#page/libraries.js";
import { Shortcut } from "#page/parts/actions.js";
import { capital, Tag, Waiting, Words } from "#page/parts/basics.js";
import { MarkedSource } from "#page/parts/code.js";
import { Markdown } from "#page/parts/markdown.js";
import { codeAddress, specAddress, timelineAddress } from "#page/routes.js";
import { canAct } from "#page/server.js";
import { judge, keyOf } from "#page/specs/judging.js";

/** @import { Suggestion } from "#page/shapes.js" */

/** @param {{of: Suggestion}} props */
export const Score = ({ of }) =>
  html`<${Tag} tone=${of.confident ? "good" : of.probable ? "note" : ""}>${of.score.toFixed(2)}<//>`;

/**
 * `first` is the target to start with. `done` is called once all have an answer.
 * @param {{of: Suggestion[], first?: string, done: () => void}} props
 */
export function Rivals({ of: rivals, first, done }) {
  const [target, setTarget] = useState(first);
  const shown = rivals.find((each) => each.target === target) ?? rivals[0];
  const next = rivals[(rivals.indexOf(shown) + 1) % rivals.length];
  const { label, requirement, adr } = shown;
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const chosen = rivals.indexOf(shown);
    if (chosen) box.current?.children[chosen].scrollIntoView({ block: "nearest" });
    else box.current?.scrollTo(0, 0);
  }, [shown.target]);
  /** @type {typeof judge} */
  function answer(answered, verdict, settled) {
    if (settled.length === rivals.length) done();
    else setTarget(next.target);
    judge(answered, verdict, settled);
  }
  /** @param {boolean} advisory An ADR may govern many targets, so one link settles no other. */
  const accept = (advisory) => answer([shown], { accept: true, advisory }, adr ? [shown] : rivals);
  /** @param {Suggestion[]} some */
  const reject = (some) => answer(some, { accept: false }, some);
  const hasRivals = rivals.length > 1;
  const answers = html`
    <${Shortcut} kind="main" hotkey="a" onClick=${() => accept(shown.advisory)}>Accept<//>
    <${Shortcut} hotkey="v" onClick=${() => accept(true)} disabled=${!!adr}>As advisory<//>
    <${Shortcut} hotkey="r" onClick=${() => reject([shown])}>Reject<//>
    <${Shortcut} hotkey="x" onClick=${() => reject(rivals)}>Reject all<//>`;
  return html`
    <h2>
      <a href=${adr ? timelineAddress(adr) : specAddress(label, requirement)}>
        ${adr ?? (requirement ? `${label} › ${requirement}` : `${label}, as a whole`)}
      </a>
    </h2>
    <div class="sticky keys">
      ${canAct && answers}
      <${Shortcut} hotkey="n" onClick=${() => setTarget(next.target)} disabled=${!hasRivals}>
        Next target
      <//>
      <small><kbd>j</kbd> skip <kbd>k</kbd> back</small>
    </div>
    <div class="beside quoted">
      <blockquote class="wording" tabindex="0">
        <${adr ? AdrWording : Wording} of=${shown} />
      </blockquote>
      <div>
        <div class="rivals" role="group" aria-label="Targets" ref=${box}>
          ${rivals.map(
            (each) => html`<button key=${keyOf(each)} aria-pressed=${each === shown}
              onClick=${() => setTarget(each.target)}>
              <${Score} of=${each} /> <code>${each.target}</code> <${Mode} of=${each} />
            </button>`,
          )}
        </div>
        <${Evidence} key=${keyOf(shown)} of=${shown} />
      </div>
    </div>`;
}

/** @param {{of: Suggestion}} props */
const Mode = ({ of }) =>
  (of.advisory || of.lenient) && html`<${Tag}>${of.advisory ? "advisory" : "lenient"}<//>`;

/** @param {{of: Suggestion}} props */
function Evidence({ of: { path, symbol, evidence, lines, traces } }) {
  const file = useAnswer("source", path);
  return html`
    <p class="quiet">
      <${Words} text=${capital(evidence.join("; "))} />.${" "}
      <a href=${codeAddress(path, symbol)}>See it on the map</a>
    </p>
    ${
      file.value
        ? html`<${MarkedSource} file=${file.value} lines=${lines} traces=${traces} />`
        : html`<${Waiting} answer=${file} />`
    }`;
}

/** @param {{of: Suggestion}} props */
function Wording({ of }) {
  const answer = useAnswer("wording", of.label, of.requirement ?? "");
  if (answer.value === undefined) return html`<${Waiting} answer=${answer} />`;
  return html`<${Markdown} text=${answer.value} />`;
}

/** @param {{of: Suggestion}} props The paragraphs of the ADR that name the target. */
function AdrWording({ of }) {
  const answer = useAnswer("adr", `${of.adr}`);
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const naming = answer.value.flatMap(({ title, text }) => {
    const paragraphs = text.split("\n\n");
    const found = paragraphs.filter((each) => each.includes(of.traces.phrases[0]));
    return found.length ? [`#### ${title}`, ...found] : [];
  });
  return html`<${Markdown} text=${naming.join("\n\n")} />`;
}
