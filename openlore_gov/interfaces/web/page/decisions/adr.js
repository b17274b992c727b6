// One ADR: what it governs, its text, and the reviews of its decision.
import { useAnswer } from "#page/answers.js";
import { reviews, Status } from "#page/decisions/decision.js";
import { html } from "#page/libraries.js";
import { counted, list, section, Tag, Waiting, Words } from "#page/parts/basics.js";
import { Markdown } from "#page/parts/markdown.js";
import { codeAddress, specAddress } from "#page/routes.js";

/** @import { Answers, Moment } from "#page/shapes.js" */

/** @param {{entry: Moment, children: unknown}} props */
export function Adr({ entry, children }) {
  const answer = useAnswer("adr", entry.adr);
  return html`
    <h2>${entry.label}: ${entry.title}</h2>
    <p class="quiet"><${Status} of=${entry.status} /> <code>${entry.adr}</code></p>
    ${children}
    <${Governed} path=${entry.adr} />
    ${
      answer.value?.map(({ title, text, level }, at) => {
        const isTitle = !at && title.includes(entry.title);
        return html`<section>
          ${!isTitle && html`<${level > 2 ? "h4" : "h3"}><${Words} text=${title} /><//>`}
          <${Markdown} text=${text} />
        </section>`;
      }) ?? html`<${Waiting} answer=${answer} />`
    }
    ${entry.decision && html`<${Reviewed} id=${entry.decision} />`}`;
}

/** @param {{path: string}} props */
function Governed({ path }) {
  const answer = useAnswer("governed", path);
  const mapped = new Set(useAnswer("map").value?.files);
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const { targets, specs, isInForce } = answer.value;
  const items = [
    ...targets.map((each) => target(each, mapped)),
    ...specs.map((each) => html`The code of the spec <a href=${specAddress(each)}>${each}</a>`),
  ];
  const none = html`<p class="quiet">
    It names no code. <code>openlore link</code> suggests what to link it to.
  </p>`;
  const listed = list(items, (each) => each);
  return isInForce
    ? section("Governs", listed ?? none)
    : section("Would govern, if in force", listed);
}

/**
 * @param {Answers["governed"]["targets"][0]} governed
 * @param {Set<string>} mapped The files that are on the map.
 */
function target({ target: written, symbol, isDeclared, files, total }, mapped) {
  /** @type {(file: string, label: string) => unknown} */
  const link = (file, label) =>
    mapped.has(file)
      ? html`<a href=${codeAddress(file, symbol)}><code>${label}</code></a>`
      : html`<code>${label}</code>`;
  const origin = !isDeclared && html` <small>named in its decision</small>`;
  if (!total) return html`<code>${written}</code> <${Tag} tone="warn">matches no file<//>`;
  if (total === 1) return html`${link(files[0], written)}${origin}`;
  return html`<details>
    <summary><code>${written}</code> <small>${counted(total, "file")}</small>${origin}</summary>
    ${list(files, (file) => link(file, file), total)}
  </details>`;
}

/** @param {{id: string}} props */
function Reviewed({ id }) {
  const decision = useAnswer("decision", id).value;
  return decision && section(`Reviews of decision ${id}`, reviews(decision));
}
