// The queue of link suggestions: one card for each requirement, with its rival targets.
import { useAnswer } from "#page/answers.js";
import { html, signal } from "#page/libraries.js";
import { Shortcut } from "#page/parts/actions.js";
import { capital, counted, Empty, number, Problems, Waiting, Words } from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { address, go } from "#page/routes.js";
import { canAct } from "#page/server.js";
import {
  failures,
  judgements,
  outcome,
  undo,
  unwritten,
  useOpenSuggestions,
} from "#page/specs/judging.js";
import { Rivals, Score } from "#page/specs/rivals.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Suggestion } from "#page/shapes.js" */

const CARDS_AHEAD = 3;
const showsWeak = signal(false);

/** @param {Given} given */
const addressOf = ({ spec, requirement }) =>
  address("specs", { show: "suggestions", spec, requirement });

/** @param {Suggestion} x */
const cardOf = (x) => addressOf({ spec: x.adr ?? x.label, requirement: x.requirement });

/** @param {{given: Given}} props */
export function Suggestions({ given }) {
  const { answer, open } = useOpenSuggestions();
  if (!answer.value) return html`<${Waiting} answer=${answer} what="Looking for links" />`;
  const byCard = Map.groupBy(open, cardOf);
  const chosen = given.spec ? addressOf(given) : undefined;
  const strong = [...byCard].filter(([, [best]]) => best.strength !== "weak");
  const weakCount = byCard.size - strong.length;
  const cards = showsWeak.value ? [...byCard] : strong;
  const rows = cards.map(([to, [best, ...rivals]]) => ({
    to,
    title: best.requirement ?? best.adr?.split("/").at(-1) ?? best.label,
    about: [
      best.adr ? "ADR" : best.requirement ? best.label : "whole spec",
      `${best.symbol || best.path}${rivals.length ? ` and ${rivals.length} more` : ""}`,
    ].join(" · "),
    words: [best.label, ...[best, ...rivals].map((each) => each.target)].join(" "),
    tag: html`<${Score} of=${best} />`,
    group: capital(best.strength),
  }));
  /** @param {import("#page/parts/lists.js").Onward} onward */
  function show(onward) {
    const rivals = byCard.get(`${chosen}`);
    if (rivals) {
      const done = () => onward({ orElse: addressOf({}) });
      return html`<${Rivals} of=${rivals} first=${given.target} done=${done} />`;
    }
    return html`<${Empty} title="This is no longer suggested">
      It may have been judged, or its requirement may have another link by now.
    <//>`;
  }
  const at = cards.findIndex(([to]) => to === chosen);
  const ahead = cards.slice(at + 1, at + 1 + CARDS_AHEAD).flatMap(([, rivals]) => rivals);
  return html`
    <${Progress} left=${cards.map(([, rivals]) => rivals)} weakCount=${weakCount} />
    <${Problems} of=${[...failures.value.values()]} />
    <${Split} rows=${rows} chosen=${chosen} show=${show} empty=${empty(weakCount)} />
    ${ahead.map((each) => html`<${Prefetch} of=${each} />`)}`;
}

/** @param {{left: Suggestion[][], weakCount: number}} props */
function Progress({ left, weakCount }) {
  const answered = judgements.value.length;
  function takeBack() {
    const [first] = undo();
    if (first) go(cardOf(first));
  }
  const toggleWeak = () => (showsWeak.value = !showsWeak.value);
  if (!(left.length || weakCount || answered)) return null;
  return html`<div class="toolbar progress">
    <span>
      <strong>${number(left.length)} left</strong>, with ${counted(left.flat().length, "suggestion")}
      ${answered > 0 && ` · ${number(answered)} answered`}
    </span>
    <small aria-live="polite">
      ${unwritten.value ? "Saving…" : html`<${Words} text=${outcome.value} />`}
    </small>
    ${canAct && html`<${Shortcut} hotkey="u" onClick=${takeBack} disabled=${!answered}>Undo<//>`}
    ${
      weakCount > 0 &&
      html`<${Shortcut} hotkey="w" onClick=${toggleWeak}>
        ${showsWeak.value ? "Hide" : "Show"} ${number(weakCount)} weak
      <//>`
    }
  </div>`;
}

/** @param {number} weakCount */
function empty(weakCount) {
  if (weakCount) {
    return html`<${Empty} title="Only weak suggestions are left">
      Their code shares little with the requirement. Show them above, or add a link
      with <code>openlore link add</code>.
    <//>`;
  }
  return html`<${Empty} title="No link is suggested">
    Suggestions come for requirements that have no link, from their words and from git's history.
    You can also add a link with <code>openlore link add</code>.
  <//>`;
}

/** @param {{of: Suggestion}} props It asks for what a card will show, and shows nothing. */
function Prefetch({ of: { path, adr, label, requirement } }) {
  useAnswer("source", path);
  useAnswer(adr ? "adr" : "wording", ...(adr ? [adr] : [label, requirement ?? ""]));
  return null;
}
