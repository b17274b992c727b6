// Each spec and requirement with its state, links and tests.
import { useAnswer } from "#page/answers.js";
import { html, useState } from "#page/libraries.js";
import {
  counted,
  Empty,
  Figures,
  list,
  number,
  Problems,
  section,
  Tag,
  Waiting,
  Words,
} from "#page/parts/basics.js";
import { Split } from "#page/parts/lists.js";
import { Markdown } from "#page/parts/markdown.js";
import { address, codeAddress, go, specAddress } from "#page/routes.js";
import { idOf, useDrift } from "#page/specs/drift.js";
import { Card } from "#page/specs/findings.js";
import { NoSpecs } from "#page/specs/glance.js";
import { StateFilters, States, useStates } from "#page/specs/states.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Finding, Link } from "#page/shapes.js" */
/** @import { ListedRequirement, ListedSpec } from "#page/specs/states.js" */

/** @param {{given: Given}} props */
export function Requirements({ given }) {
  const answer = useAnswer("specs");
  const { findings, problems: unchecked } = useDrift();
  const states = useStates(findings);
  const [only, setOnly] = useState(given.only ?? "");
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const { problems } = answer.value;
  const rows = states.listed.flatMap((spec) => rowsOf(spec, only));
  const spec = states.listed.find((each) => each.name === given.spec);
  const requirement = spec?.requirements.find((each) => each.name === given.requirement);
  function show() {
    if (!spec || (given.requirement && !requirement)) {
      return html`<${Empty} title="There is no ${given.requirement ?? given.spec}">
        It may have been renamed, or be on another branch.
      <//>`;
    }
    return html`<${requirement ? OneRequirement : OneSpec} ...${{ spec, requirement }} />`;
  }
  /** @param {string} word The first requirement that has it is chosen. */
  function filter(word) {
    setOnly(word);
    if (word) go(address("specs", { show: "requirements" }));
  }
  function empty() {
    if (!only) return html`<${Empty} title="There are no specs yet"><${NoSpecs} /><//>`;
    if (states.count(only) === "0") return html`<${Empty} title="No requirement has this tag" />`;
    return html`<${Waiting} answer=${{ error: states.whyUncounted }} what="Reading the history" />`;
  }
  return html`<${Problems} of=${problems.length ? problems : unchecked} />
    ${states.words.length > 0 && html`<${StateFilters} of=${states} chosen=${only} set=${filter} />`}
    <${Split} rows=${rows} chosen=${given.spec && specAddress(given.spec, given.requirement)}
      first=${only && rows[1]?.to} show=${show} empty=${empty()} />`;
}

/**
 * @param {ListedSpec} spec
 * @param {string} only A state that the requirements must have, if any.
 */
function rowsOf(spec, only) {
  const kept = spec.requirements.filter(
    (each) => !only || each.states.some((x) => x.word === only),
  );
  if (only && !kept.length) return [];
  const tag = historyTag(spec) || html`<${States} of=${spec.states} />`;
  return [
    { to: specAddress(spec.name), title: spec.name, kind: "head", tag },
    ...kept.map(({ name, statement, states, caption }) => ({
      to: specAddress(spec.name, name),
      title: `${name} ${caption}`.trim(),
      kind: "under",
      // The tag after "only ranked" says why, which tells as much in less room.
      tag: html`<${States} of=${states.filter((x) => x.word !== "only ranked")} />`,
      words: [spec.name, statement, ...states.map((x) => x.word)].join(" "),
    })),
  ];
}

/** @param {ListedSpec} spec */
function historyTag(spec) {
  return spec.history && html`<${Tag}>history<//>`;
}

/** @param {{spec: ListedSpec}} props */
function OneSpec({ spec }) {
  const { requirements, findings } = spec;
  const linked = requirements.filter((each) => each.links.length).length;
  const blocking = requirements.filter((each) => each.states[0].word === "can block").length;
  const figures = [
    [number(requirements.length), requirements.length === 1 ? "requirement" : "requirements"],
    [number(linked), "with a link"],
    [number(blocking), "can block"],
  ];
  return html`
    <h2>${spec.name}</h2>
    <p class="quiet">${historyTag(spec)} <code>${spec.path}</code></p>
    <${Markdown} text=${spec.purpose} />
    <${Figures} figures=${figures} />
    ${findings.map((each) => html`<${Card} key=${idOf(each)} finding=${each} />`)}
    ${section("Links of the whole spec", spec.links.length > 0 && html`<${Links} of=${spec.links} />`)}
    ${section(
      "Requirements",
      list(
        requirements,
        (each) => html`<a href=${specAddress(spec.name, each.name)}>${each.name}</a>
          <p class="quiet"><${Words} text=${each.statement} /></p>`,
      ),
    )}`;
}

/** @param {{spec: ListedSpec, requirement: ListedRequirement}} props */
function OneRequirement({ spec, requirement }) {
  const { findings, states } = requirement;
  const answer = useAnswer("requirement", spec.name, requirement.name);
  const more = answer.value;
  const links = requirement.links.length ? requirement.links : spec.links;
  const unlinked = html`<p class="quiet">
    None, so the gate finds it only by its words. See the <a href=${address("specs", { show: "suggestions" })}>
    suggestions</a>, or add a link with <code>openlore link</code>.
  </p>`;
  const noCode = html`<p class="quiet">
    It is marked as needing no code. To undo that, link it, or run${" "}
    <code>openlore link answer '${spec.name}#${requirement.name}=reopen'</code>.
  </p>`;
  /** @param {string} text */
  const code = (text) => html`<code>${text}</code>`;
  // Where the text has the scenarios already, they are listed only for their tests.
  const scenarios = more?.scenarios
    .filter((each) => !more.isWhole || each.tests.length)
    .map(
      ({ name, steps, tests, isTagged }) => html`<div class="card">
        ${(more.isWhole || !steps[0]?.startsWith(name)) && html`<h4>${name}</h4>`}
        ${!more.isWhole && html`<${Markdown} text=${steps.map((step) => `- ${step}`).join("\n")} />`}
        ${list(tests, (x) => html`<${Tag} tone="good">${isTagged ? "test" : "likely test"}<//> ${code(x)}`)}
      </div>`,
    );
  const tests =
    more?.testCount &&
    html`<details>
      <summary>The linked code is reached by ${counted(more.testCount, "test")}</summary>
      ${list(more.tests, code, more.testCount)}
    </details>`;
  /** @param {Finding[]} some */
  const cards = (some) =>
    some.length > 0 &&
    html`<div class="cards">${some.map((x) => html`<${Card} key=${idOf(x)} finding=${x} />`)}</div>`;
  return html`
    <h2>${requirement.caption ? `${spec.name} › ${requirement.name}` : requirement.name}</h2>
    <p class="quiet">
      <${States} of=${states} />${" "}
      <code>${spec.path}${more && `:${more.line}`}</code>
    </p>
    ${cards(findings.filter((each) => !each.diff.length))}
    <div class="beside quoted">
      <div>
        <${Markdown} text=${more?.text ?? requirement.statement} />
        ${section(
          links === spec.links && links.length ? "Links of the whole spec" : "Links",
          links.length ? html`<${Links} of=${links} />` : !requirement.hasNoCode && unlinked,
        )}
        ${requirement.hasNoCode && noCode}
        ${!more && html`<${Waiting} answer=${answer} />`}
        ${tests || null}
        ${section("Scenarios", scenarios?.length && scenarios)}
      </div>
      ${cards(findings.filter((each) => each.diff.length))}
    </div>`;
}

/** @param {{of: Link[]}} props */
function Links({ of }) {
  const files = useAnswer("map").value?.files;
  return list(of, ({ target, path, symbol, advisory, lenient, isBroken }) => {
    const name = html`<code>${target}</code>`;
    const isMapped = !isBroken && files?.includes(path);
    return html`${isMapped ? html`<a href=${codeAddress(path, symbol)}>${name}</a>` : name}${" "}
      ${advisory && html`<${Tag}>advisory<//>`}${lenient && html`<${Tag}>lenient<//>`}${" "}
      ${isBroken && html`<${Tag} tone="bad">broken<//>`}`;
  });
}
