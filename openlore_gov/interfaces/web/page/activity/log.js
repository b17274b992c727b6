// Receipts, what the guard did, and commits that skipped the gate.
import { useAnswer } from "#page/answers.js";
import { learningAddress } from "#page/learnings/learning.js";
import { html } from "#page/libraries.js";
import { Actions, Button, useAction } from "#page/parts/actions.js";
import {
  capital,
  counted,
  Empty,
  moment,
  number,
  Tag,
  Waiting,
  Words,
} from "#page/parts/basics.js";
import { Plot } from "#page/parts/plot.js";
import { address } from "#page/routes.js";
import { start } from "#page/server.js";
import { colour } from "#page/theme.js";

/** @import { Answers, Happening } from "#page/shapes.js" */

const DAYS = 30;
/** @type {Record<string, {title: string, word: string, tone: string, colour: string}>} */
const KINDS = {
  delivery: { title: "Receipts", word: "delivered", tone: "good", colour: "green" },
  block: { title: "Blocks", word: "blocked", tone: "bad", colour: "red" },
  warning: { title: "Warnings", word: "warned", tone: "warn", colour: "yellow" },
  allowed: { title: "Allowed once", word: "allowed", tone: "note", colour: "blue" },
  override: { title: "Overrides", word: "override", tone: "bad", colour: "violet" },
  skipped: { title: "Skipped gates", word: "gate skipped", tone: "warn", colour: "orange" },
  mode: { title: "Mode changes", word: "mode", tone: "", colour: "idle" },
};

/** @param {{kind?: string}} props */
export function Log({ kind }) {
  const answer = useAnswer("activity");
  const log = answer.value;
  if (!log) return html`<${Waiting} answer=${answer} />`;
  if (!log.entries.length) {
    return html`<${Empty} title="Nothing has happened yet">
      After <code>openlore connect</code>, this shows which learnings each agent was told and what
      the guard stopped. After <code>openlore hooks install</code>, it shows commits that skipped
      the gate.
    <//>`;
  }
  const present = Object.keys(KINDS).filter((name) => log.totals[name]);
  const kinds = kind && present.includes(kind) ? [kind] : present;
  /** @param {string[]} names */
  const total = (names) => names.reduce((sum, name) => sum + log.totals[name], 0);
  const entries = log.entries.filter((each) => kinds.includes(each.kind));
  /** @type {(name: string | null, title: string, count: number) => unknown} */
  const filter = (name, title, count) => html`<a href=${address("activity", { kind: name })}
    aria-current=${(kinds === present ? null : kind) === name || null}>
    ${title} <small>${number(count)}</small></a>`;
  return html`<div class="sheet">
    <nav class="segments" aria-label="Kinds">
      ${filter(null, "All", total(present))}
      ${present.map((name) => filter(name, KINDS[name].title, log.totals[name]))}
    </nav>
    <${Plot} key=${kind} title="The last ${DAYS} days" of=${log} make=${() => byDay(log, kinds)} />
    <table class="log">
      <thead><tr><th>When</th><th>What</th><th>Who</th><th>Detail</th><td /></tr></thead>
      <tbody>${entries.map((x) => html`<${Entry} key=${x.time + x.action} entry=${x} log=${log} />`)}</tbody>
    </table>
    <p class="quiet">
      ${entries.length < total(kinds) && `These are the latest ${number(entries.length)} of ${number(total(kinds))}. `}
      Skipped gates are listed for the last ${number(log.commits)} commits.
    </p>
  </div>`;
}

/** @param {{entry: Happening, log: Answers["activity"]}} props */
function Entry({ entry, log }) {
  const action = useAction();
  const { word, tone } = KINDS[entry.kind];
  /** @param {string} id */
  const learning = (id) =>
    log.builtIn[id] ??
    html`<a href=${learningAddress(id)}><${Words} text=${log.learnings[id] ?? id} /></a>`;
  const isCall = ["block", "warning", "allowed"].includes(entry.kind);
  const detail =
    entry.kind === "override"
      ? entry.detail.replace(/^until (\S+):/, (_, time) => `Until ${moment(time)}:`)
      : entry.detail;
  const allow = () => action.run("allow", { action: entry.action });
  return html`<tr>
    <td>${moment(entry.time)}</td>
    <td><${Tag} tone=${tone}>${word}<//></td>
    <td>${entry.host || entry.actor}</td>
    <td>
      ${entry.commit && html`<code>${entry.commit.slice(0, 7)}</code> `}
      ${isCall ? html`<code>${entry.detail}</code>` : detail}
      ${entry.call && entry.call !== entry.detail && html`<pre tabindex="0" aria-label="The whole call">${entry.call}</pre>`}
      ${entry.note && html`<p class="quiet">${capital(entry.note)}</p>`}
      ${entry.findings?.map((each) => html`<p><${Words} text=${each} /></p>`)}
      ${entry.learnings.map((id) => html`<p>${learning(id)}</p>`)}
      ${!!entry.omitted && html`<p class="quiet">No room for ${counted(entry.omitted, "other")}</p>`}
    </td>
    <td>
      ${
        entry.kind === "block" &&
        entry.action &&
        (entry.isGranted
          ? html`<${Tag} tone="note">may be made once<//>`
          : html`<${Actions} of=${action} onSubmit=${allow}><${Button}>Allow once<//><//>`)
      }
    </td>
  </tr>`;
}

/**
 * @param {Answers["activity"]} log
 * @param {string[]} kinds
 */
function byDay(log, kinds) {
  const days = Array.from({ length: DAYS }, (_, at) => {
    const day = new Date(start.exported ?? Date.now());
    day.setDate(day.getDate() + 1 + at - DAYS);
    return day;
  });
  const sums = Map.groupBy(log.counts, ([time, kind]) => new Date(time).toDateString() + kind);
  const datasets = kinds.map((kind) => ({
    label: KINDS[kind].title,
    backgroundColor: colour(KINDS[kind].colour),
    data: days.map((day) => sums.get(day.toDateString() + kind)?.reduce((a, b) => a + b[2], 0)),
  }));
  const labels = days.map((day) =>
    day.toLocaleDateString("en", { month: "short", day: "numeric" }),
  );
  const scales = {
    x: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 10 } },
    y: { stacked: true, ticks: { precision: 0, maxTicksLimit: 5 } },
  };
  return { type: "bar", data: { labels, datasets }, options: { scales } };
}
