import { useAnswer } from "#page/answers.js";
import { html, useEffect, useMemo, useState } from "#page/libraries.js";
import { Canvas } from "#page/map/canvas.js";
import { build, isCode, lineage, plain } from "#page/map/model.js";
import { Parts, SymbolPanel, size } from "#page/map/panel.js";
import { picture } from "#page/map/picture.js";
import { scale, TITLES, tally } from "#page/map/scales.js";
import { useSearch } from "#page/map/search.js";
import { counted, Empty, number, Problem, Problems, Waiting } from "#page/parts/basics.js";
import { Search } from "#page/parts/lists.js";
import { address, codeAddress, go } from "#page/routes.js";
import { useDrift } from "#page/specs/drift.js";

/** @import { Model, Part } from "#page/map/model.js" */
/** @import { Given } from "#page/routes.js" */

/** @param {{given: Given}} props */
export function MapPage({ given }) {
  const answer = useAnswer("map");
  const model = useMemo(() => answer.value && build(answer.value), [answer.value]);
  if (!model) return html`<${Waiting} answer=${answer} what="Reading the code" />`;
  const skipped = answer.value?.skipped;
  if (model.files.length)
    return html`<${Atlas} model=${model} given=${given} skipped=${skipped} />`;
  return html`<${Empty} title="There is no code to map">
    The map shows source files that are neither tests nor generated. To see which files were found,
    run <code>openlore analyze</code>.
  <//>`;
}

/** @param {{model: Model, given: Given, skipped: number}} props */
function Atlas({ model, given, skipped }) {
  const { findings, problems, isWhole } = useDrift();
  const [text, setText] = useState("");
  const usual = model.root.symbols.some((each) => each.coverage) ? "coverage" : "complexity";
  const by = Object.hasOwn(TITLES, given.colour ?? "") ? `${given.colour}` : usual;
  const colours = useMemo(() => scale(by, findings), [by, findings]);
  const { place, missing } = locate(model, given);
  /** @type {(to: string, name?: string) => string} */
  const coloured = (to, name = by) =>
    name === usual ? to : `${to}${to.includes("?") ? "&" : "?"}colour=${name}`;
  const look = { scale: colours, link: (/** @type {Part} */ part) => coloured(part.to) };
  const drawn = useMemo(() => {
    const top = colours.levels.length - 1;
    return picture(place, (part) => by !== "coverage" && tally(colours, part)[top] > 0);
  }, [place, colours]);
  const { found, isSearching, error } = useSearch(model, text);
  useEffect(() => setText(""), [place.to]);

  /** @param {Event} event */
  function openFirst(event) {
    event.preventDefault();
    if (!found?.length) return;
    go(look.link(found[0]));
    setText("");
    /** @type {HTMLElement} */ (document.activeElement).blur();
  }
  const counts = tally(colours, place);
  const total = found?.length ? counted(found.length, "result") : "Nothing matches.";
  const panel = found
    ? html`<p class="quiet" aria-busy=${isSearching}>${isSearching ? "Searching…" : total}</p>
        <${Problem} tone="warn" text=${error && `only names were searched: ${error}`} />
        <div onClick=${(/** @type {any} */ event) => event.target.closest("a") && setText("")}>
          <${Parts} parts=${found} look=${look} withPlace step=${50} />
        </div>`
    : isCode(place)
      ? html`<${SymbolPanel} code=${place} look=${look} findings=${findings} />`
      : html`<h2>${place.name}</h2>
          <p class="quiet">${size(place)}</p>
          <${Parts} parts=${ordered(place, colours)} look=${look} />`;
  return html`
    <${Problems} of=${problems} />
    <div class="toolbar">
      <nav class="crumbs" aria-label="Place">
        ${lineage(place).map(
          (part) => html`<a href=${look.link(part)} aria-current=${part === place || null}
            aria-keyshortcuts=${part === place.parent ? "u" : null}>${part.name}</a>`,
        )}
      </nav>
      <nav class="segments" aria-label="Colour by">
        ${Object.entries(TITLES).map(
          ([name, title]) =>
            html`<a href=${coloured(place.to, name)} aria-current=${name === by || null}>${title}</a>`,
        )}
      </nav>
    </div>
    <div class="map ${isCode(place) && "wide"}">
      <div class="stage">
        <${Canvas} picture=${drawn} scale=${colours} open=${(/** @type {string} */ to) => go(coloured(to))} />
        <footer>
          ${colours.levels.map(
            ([label, name], at) => html`<span><span class="dot"><i class=${name} /></span>
              ${` ${label} `}${!isCode(place) && html`<small>${number(counts[at])}</small>`}</span>`,
          )}
          ${by === "drift" && !isWhole && html`<small aria-busy="true">Looking for older drift…</small>`}
          ${drawn.omissions.length > 0 && html`<small>Drawn: ${drawn.omissions.join(", ")}</small>`}
          ${skipped > 0 && html`<small>${counted(skipped, "file")} left out: see <code>openlore analyze</code></small>`}
        </footer>
      </div>
      <aside>
        <form onSubmit=${openFirst}>
          <${Search} label="Search by name or in words" value=${text} set=${setText} />
        </form>
        <div class="panel" key=${found ? "" : place.to}>
          <${Problem} tone="warn" text=${missing && `the map has no ${missing}.`} />${panel}
        </div>
      </aside>
    </div>`;
}

/**
 * The place that an address names, or else the nearest that holds it.
 * @param {Model} model
 * @param {Given} given
 */
function locate({ root, byAddress }, { cluster, file, symbol }) {
  const holder = byAddress.get(file ? codeAddress(file) : address("map", { cluster }));
  if (!holder || !file || symbol == null) {
    return { place: holder ?? root, missing: holder ? "" : (file ?? cluster) };
  }
  const code =
    holder.symbols.find((each) => each.symbol === symbol) ??
    holder.symbols.find((each) => each.name === plain(symbol));
  return { place: code ?? holder, missing: code ? "" : `${symbol} in this file` };
}

/**
 * Those with most to remark come first, then the largest.
 * @param {Part} place
 * @param {import("#page/map/scales.js").Scale} by
 */
function ordered(place, by) {
  const rows = place.parts.map((part) => ({ part, counts: tally(by, part).reverse() }));
  rows.sort((a, b) => b.counts.map((count, at) => count - a.counts[at]).find(Boolean) ?? 0);
  return rows.map((each) => each.part);
}
