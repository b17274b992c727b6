// A long list of links, and one beside the thing that is chosen from it.
import { html, useEffect, useRef, useState } from "#page/libraries.js";
import { number, Words } from "#page/parts/basics.js";
import { go } from "#page/routes.js";

/**
 * @typedef {object} Row
 * @property {string} to Its address.
 * @property {string} title
 * @property {string} [about]
 * @property {string} [words] More that the filter finds it by.
 * @property {unknown} [tag]
 * @property {string} [group]
 * @property {string} [kind]
 */

/**
 * Moves on to the next row of the same group. With `orElse`, it moves to the next of any group, or
 * to that address if there is none.
 * @typedef {(options?: {orElse?: string}) => void} Onward
 */

/** @param {{rows: Row[], chosen?: string, step?: number}} props */
export function Rows({ rows, chosen, step = 200 }) {
  const [limit, setLimit] = useState(step);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const at = rows.findIndex((each) => each.to === chosen);
  const shown = rows.slice(0, Math.max(limit, at + 2));
  useEffect(() => {
    box.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  const left = rows.length - shown.length;
  return html`<div class="rows" ref=${box}>
    ${shown.flatMap((row, place) => [
      row.group !== rows[place - 1]?.group && html`<h3 key=${row.group}>${row.group}</h3>`,
      html`<a key=${row.to} href=${row.to} class=${row.kind} aria-current=${place === at || null}>
        <span class="title"><${Words} text=${row.title} /></span>${row.tag}
        ${row.about && html`<small>${row.about}</small>`}
      </a>`,
    ])}
    ${
      left > 0 &&
      html`<button class="plain" onClick=${() => setLimit(shown.length + 200)}>
        Show more (${number(left)} left)
      </button>`
    }
  </div>`;
}

/** @param {{label: string, value: string, set: (text: string) => void}} props */
export function Search({ label, set, ...rest }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onInput = (event) => set(event.currentTarget.value);
  return html`<input type="search" aria-label=${label} placeholder=${label} aria-keyshortcuts="/"
    spellcheck=${false} onInput=${onInput} ...${rest} />`;
}

/**
 * @param {{rows: Row[], chosen?: string, first?: string, show: (onward: Onward) => unknown, empty?: unknown, after?: unknown}} props
 */
export function Split({ rows, chosen, first, show, empty, after }) {
  const [filter, setFilter] = useState("");
  const words = filter.toLowerCase().split(/\s+/);
  const kept = rows.filter((row) => {
    const text = [row.title, row.about, row.words, row.group].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  // The first goes into the address. Otherwise a newcomer could take its place under the pointer.
  useEffect(() => void (!chosen && rows[0] && go(first || rows[0].to, { replace: true })));
  /** @type {Onward} */
  function onward({ orElse } = {}) {
    const at = kept.findIndex((each) => each.to === chosen);
    const neighbours = [kept[at + 1], kept[at - 1]].filter(Boolean);
    if (orElse) return go(neighbours[0]?.to ?? orElse);
    const next = neighbours.find((each) => each.group === kept[at]?.group);
    if (next && location.hash === chosen) go(next.to);
  }
  if (!rows.length && !chosen) return empty;
  return html`<div class="split">
    <nav aria-label="List">
      <${Search} label="Filter" value=${filter} set=${setFilter} />
      <${Rows} rows=${kept} chosen=${chosen} />
      ${!kept.length && html`<p class="quiet">${filter ? "Nothing matches." : "The list is empty."}</p>`}
      ${after}
    </nav>
    <article key=${chosen} tabindex="-1">${chosen && show(onward)}</article>
  </div>`;
}
