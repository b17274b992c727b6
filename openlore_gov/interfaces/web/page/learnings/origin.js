// The conversation that a learning came from. It exists only in the clone that captured it.
import { useAnswer } from "#page/answers.js";
import { html, useState } from "#page/libraries.js";
import { moment, Problem, section, Waiting, Words } from "#page/parts/basics.js";

/** @import { LearningInFull, Turn } from "#page/shapes.js" */

/** @param {{learning: LearningInFull}} props */
export function Origin({ learning: { source, conversation = [] } }) {
  if (!source) return null;
  const { kind, host, model, time } = source;
  const origin = { prompt: `A prompt to ${host}`, agent: `Proposed by ${host}` }[kind];
  const isLost = source.capture && !conversation.length;
  return section(
    "Source",
    html`<p class="quiet">
        ${origin ?? "Added by hand"}${model && `, read by ${model}`} · ${moment(time)}
        ${isLost ? ". The conversation is no longer kept." : ""}
      </p>
      ${conversation.map(
        (turn) => html`<div class="turn ${turn.role === "user" ? "person" : ""}">
          <h4>${turn.role === "user" ? "Person" : "Agent"}</h4>
          <div tabindex="0"><p class="verbatim"><${Words} text=${turn.text} /></p></div>
          ${turn.images.map((image) =>
            image.refused
              ? html`<${Problem} tone="warn" text=${`\`${image.name}\` was not kept, as ${image.refused}.`} />`
              : html`<${Picture} capture=${turn.capture} image=${image} />`,
          )}
        </div>`,
      )}`,
  );
}

/** @param {{capture: number, image: Turn["images"][0]}} props */
function Picture({ capture, image }) {
  const answer = useAnswer("image", `${capture}`, image.file);
  const [isLarge, setLarge] = useState(false);
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  return html`<button class="picture" aria-pressed=${isLarge} onClick=${() => setLarge(!isLarge)}>
    <img src=${answer.value} alt=${image.name} title=${image.name} />
  </button>`;
}
