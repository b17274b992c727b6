// The learning mode and the guard's mode of this clone.
import { html } from "#page/libraries.js";
import { Actions, Button, useAction } from "#page/parts/actions.js";
import { capital } from "#page/parts/basics.js";
import { canAct } from "#page/server.js";

const MODES = {
  learning: {
    off: "Prompts are not read for corrections.",
    proposal: "A correction waits here for a review.",
    automatic: "A plain correction is approved at once.",
  },
  guard: {
    off: "Agents' edits and commands are not checked.",
    assist: "An agent is warned when it breaks a required learning.",
    enforce: "An agent is stopped when it breaks a required learning.",
  },
};

/** @param {{of: keyof typeof MODES, mode: import("#page/shapes.js").Mode}} props */
export function Mode({ of, mode: { now, team, isOwn } }) {
  const action = useAction();
  /** @param {string | null} mode */
  const set = (mode) => action.run("set-mode", { of, mode });
  if (!canAct) return html`<small>${capital(of)}: ${now}</small>`;
  return html`<${Actions} of=${action} kind="mode">
    <small>${capital(of)}</small>
    <div class="segments" role="group" aria-label="${capital(of)} mode">
      ${Object.entries(MODES[of]).map(
        ([name, meaning]) => html`<${Button} title=${meaning} aria-pressed=${name === now}
          onClick=${() => set(name)}>${capital(name)}<//>`,
      )}
    </div>
    ${
      isOwn &&
      html`<${Button} kind="plain" title="This clone has a mode of its own. The team's is ${team}."
        onClick=${() => set(null)}>Follow the team<//>`
    }
  <//>`;
}
