// The frame around every page.
import { ActivityPage } from "#page/activity/page.js";
import { useAnswer } from "#page/answers.js";
import { DecisionsPage } from "#page/decisions/page.js";
import { KEYS } from "#page/keys.js";
import { LearningsPage } from "#page/learnings/page.js";
import { html, useEffect, useErrorBoundary } from "#page/libraries.js";
import { MapPage } from "#page/map/page.js";
import { Toast } from "#page/parts/actions.js";
import { Count, Empty, moment, Problem, Words } from "#page/parts/basics.js";
import { address, route } from "#page/routes.js";
import { connection, start } from "#page/server.js";
import { SpecsPage } from "#page/specs/page.js";
import { useBlockingCount } from "#page/specs/review.js";
import { switchTheme, theme } from "#page/theme.js";

const PAGES = [
  { name: "map", title: "Map", view: MapPage },
  { name: "specs", title: "Specs", view: SpecsPage },
  { name: "decisions", title: "Decisions", view: DecisionsPage },
  { name: "learnings", title: "Learnings", view: LearningsPage },
  { name: "activity", title: "Activity", view: ActivityPage },
];

export function App() {
  const { page, given } = route.value;
  const shown = PAGES.find((each) => each.name === (page || "map"));
  if (connection.value === "locked") {
    return html`<${Empty} title="This page needs the token of this run">
      Open the address that <code>openlore view</code> printed. This tab then carries on by itself.
    <//>`;
  }
  return html`
    <${Header} title=${shown?.title} />
    <${Banner} />
    <main><${Page} key=${page} view=${shown?.view ?? Nowhere} given=${given} /></main>
    <${Toast} />
    <div id="keys" popover="auto">
      <h2>Keys</h2>
      <dl>${KEYS.map(([key, what]) => html`<dt><kbd>${key}</kbd></dt><dd>${what}</dd>`)}</dl>
    </div>`;
}

/** @param {{title?: string}} props */
function Header({ title }) {
  const repository = useAnswer("overview").value;
  /** @type {Record<string, number | undefined>} */
  const waiting = {
    decisions: useAnswer("decisions").value?.waiting.length,
    learnings: useAnswer("learnings").value?.learnings.filter((each) => each.waits).length,
    specs: useBlockingCount(),
  };
  useEffect(() => {
    document.title = [title, repository?.name, "openlore"].filter(Boolean).join(" · ");
  }, [title, repository]);
  const other = theme.value === "dark" ? "Light" : "Dark";
  return html`<header>
    <strong>${repository?.name ?? "openlore"}</strong>
    <nav class="tabs" aria-label="Pages">
      ${PAGES.map(({ name, title: own }, at) => {
        return html`<a href=${address(name)} aria-current=${own === title ? "page" : null}
          aria-keyshortcuts=${at + 1}>${own}<${Count} of=${waiting[name]} /></a>`;
      })}
    </nav>
    <code class="quiet branch">${repository?.branch} ${repository?.commit.slice(0, 7)}</code>
    <button class="harmless plain" aria-keyshortcuts="t" onClick=${switchTheme}>${other}</button>
    <button class="harmless plain" aria-keyshortcuts="?" popovertarget="keys">Keys</button>
  </header>`;
}

function Banner() {
  if (connection.value === "lost") {
    const text = "The viewer has stopped, so this may be out of date. Run `openlore view`.";
    return html`<p class="banner warn" role="alert"><${Words} text=${text} /></p>`;
  }
  const cause = start.exported ? `it is a copy of ${moment(start.exported)}` : start.readOnly;
  return cause && html`<p class="banner">This page is read-only, as ${cause}.</p>`;
}

/** @param {{view: Function, given: object}} props */
function Page({ view, given }) {
  const [error, reset] = useErrorBoundary((caught) => reportError(caught));
  useEffect(reset, [given]);
  if (!error) return html`<${view} given=${given} />`;
  return html`<${Problem} text=${`this cannot be shown: ${error}. Please report it`} />`;
}

function Nowhere() {
  return html`<${Empty} title="There is no such page">Choose one above.<//>`;
}
