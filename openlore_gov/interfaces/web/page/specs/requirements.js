// Each spec and requirement with its state, links and tests.
import { useAnswer } from "#page/answers.js";
import { html, useState } from "#page/libraries.js";
import {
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
import { address, codeAddress, specAddress } from "#page/routes.js";
import { idOf, useDrift } from "#page/specs/drift.js";
import { Card } from "#page/specs/findings.js";
import { enforcement, StateFilters, States, withFindings } from "#page/specs/states.js";

/** @import { Given } from "#page/routes.js" */
/** @import { Finding, Link, Requirement, Spec } from "#page/shapes.js" */

/** @param {{given: Given}} props */
export function Requirements({ given }) {
  const answer = useAnswer("specs");
  const { findings, problems: unchecked, isWhole } = useDrift();
  const [only, setOnly] = useState("");
  if (!answer.value) return html`<${Waiting} answer=${answer} />`;
  const { specs, problems } = answer.value;
  const byOwner = Map.groupBy(findings, (each) => specAddress(each.spec, each.requirement));
  /** @type {(spec: Spec, requirement?: Requirement) => Finding[]} */
  const own = (spec, requirement) => byOwner.get(specAddress(spec.name, requirement?.name)) ?? [];
  const listed = specs.map((spec) => ({
    spec,
    requirements: spec.requirements.map((each) => ({
      ...each,
      states: withFindings(own(spec, each), [enforcement(spec, each)]),
    })),
  }));
  const rows = listed.flatMap(({ spec, requirements }) => {
    const kept = requirements.filter((each) => !only || each.states.some((x) => x.word === only));
    if (only && !kept.length) return [];
    const tag = historyTag(spec) || html`<${States} of=${withFindings(own(spec))} />`;
    return [
      { to: specAddress(spec.name), title: spec.name, kind: "head", tag },
      ...kept.map(({ name, statement, states }) => ({
        to: specAddress(spec.name, name),
        title: name,
        kind: "under",
        tag: html`<${States} of=${states} />`,
        words: [
          spec.name,
          spec.history ? "history" : "",
          statement,
          ...states.map((x) => x.word),
        ].join(" "),
      })),
    ];
  });
  const states = listed.flatMap((each) => each.requirements).map((each) => each.states);
  const spec = specs.find((each) => each.name === given.spec);
  const requirement = spec?.requirements.find((each) => each.name === given.requirement);
  function show() {
    if (!spec || (given.requirement && !requirement)) {
      return html`<${Empty} title="There is no ${given.requirement ?? given.spec}">
        It may have been renamed, or be on another branch.
      <//>`;
    }
    const props = { spec, requirement, findings: own(spec, requirement) };
    return html`<${requirement ? OneRequirement : OneSpec} ...${props} />`;
  }
  const empty = html`<${Empty} title="There are no specs yet">
    Those of OpenSpec, spec-kit, Kiro, BMAD and Gherkin are read where they are. Write one, or let a
    model draft them from the code with <code>openlore generate</code>.
  <//>`;
  return html`<${Problems} of=${problems.length ? problems : unchecked} />
    ${states.length > 0 && html`<${StateFilters} of=${states} isWhole=${isWhole} chosen=${only} set=${setOnly} />`}
    <${Split} rows=${rows} chosen=${given.spec && specAddress(given.spec, given.requirement)}
      show=${show} empty=${empty} />`;
}

/** @param {Spec} spec */
function historyTag(spec) {
  return spec.history && html`<${Tag}>history<//>`;
}

/** @param {{spec: Spec, findings: Finding[]}} props */
function OneSpec({ spec, findings }) {
  const { requirements } = spec;
  const linked = requirements.filter((each) => each.links.length).length;
  const blocking = requirements.filter((x) => enforcement(spec, x).word === "can block").length;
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

/** @param {{spec: Spec, requirement: Requirement, findings: Finding[]}} props */
function OneRequirement({ spec, requirement, findings }) {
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
  const scenarios = more?.scenarios.map(
    ({ name, steps, tests, isTagged }) => html`<div class="card">
      ${!steps[0]?.startsWith(name) && html`<h4>${name}</h4>`}
      <${Markdown} text=${steps.map((step) => `- ${step}`).join("\n")} />
      ${list(tests, (x) => html`<${Tag} tone="good">${isTagged ? "test" : "likely test"}<//> ${code(x)}`)}
    </div>`,
  );
  return html`
    <h2>${requirement.name}</h2>
    <p class="quiet">
      <${States} of=${withFindings(findings, [enforcement(spec, requirement)])} /> ${historyTag(spec)}${" "}
      <code>${spec.path}${more && `:${more.line}`}</code>
    </p>
    <div class="beside quoted">
      <div>
        <${Markdown} text=${more?.text ?? requirement.statement} />
        ${section(
          links === spec.links && links.length ? "Links of the whole spec" : "Links",
          links.length ? html`<${Links} of=${links} />` : !requirement.hasNoCode && unlinked,
        )}
        ${requirement.hasNoCode && noCode}
        ${!more && html`<${Waiting} answer=${answer} />`}
        ${section("Tests that reach the linked code", list(more?.tests, code, more?.testCount))}
        ${section("Scenarios", scenarios?.length && scenarios)}
      </div>
      ${
        findings.length > 0 &&
        html`<div>${findings.map((each) => html`<${Card} key=${idOf(each)} finding=${each} />`)}</div>`
      }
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
