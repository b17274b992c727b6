// How stale agents' knowledge became, and how fast the MCP server answered.
import { useAnswer } from "#page/answers.js";
import { html } from "#page/libraries.js";
import { counted, Empty, Figures, moment, number, Problem, Waiting } from "#page/parts/basics.js";
import { Plot } from "#page/parts/plot.js";
import { colour } from "#page/theme.js";

/** @import { Answers } from "#page/shapes.js" */

const EVENTS = [
  ["degraded", "Degraded", "yellow"],
  ["stale", "Stale", "orange"],
  ["depth_escalate", "Staler", "red"],
  ["orient_reset", "Oriented again", "green"],
];

export function Telemetry() {
  const answer = useAnswer("telemetry");
  const data = answer.value;
  if (!data) return html`<${Waiting} answer=${answer} />`;
  if (!data.events) {
    return html`<${Empty} title="There is no telemetry yet">
      Set <code>OPENLORE_TELEMETRY=1</code> where your agent starts <code>openlore mcp</code>. What
      it records stays in this work tree.
    <//>`;
  }
  const { lease, latency, recovery, points } = data;
  const tools = Object.entries(latency).sort((a, b) => b[1].calls - a[1].calls);
  /** @param {number | null} value */
  const seconds = (value) => (value === null ? null : `${number(Math.round(value))} s`);
  const figures = [
    [number(tools.reduce((sum, [, each]) => sum + each.calls, 0)), "tool calls"],
    [number(lease.events.stale ?? 0), "times a lease went stale"],
    [data.obstinacy.meanCallsWhileStale, "calls while stale, on average"],
    [seconds(recovery.meanSecondsToOrient), "to orient again, on average"],
    [seconds(recovery.meanSecondsFresh), "fresh after that, on average"],
  ];
  const causes = Object.entries(lease.triggers);
  const cut = points.length < data.leaseEvents ? `, the latest ${number(points.length)}` : "";
  /** @type {(title: string, some: unknown[], make: () => object) => unknown} */
  const plot = (title, some, make) =>
    some.length > 0 && html`<${Plot} title=${title} of=${data} make=${make} />`;
  const speeds = () =>
    bars(
      tools.map(([name, each]) => `${name} (${number(each.calls)})`),
      [
        ["Median", "blue", tools.map(([, each]) => each.p50Ms)],
        ["95th percentile", "idle", tools.map(([, each]) => each.p95Ms)],
      ],
    );
  const triggers = () =>
    bars(
      causes.map(([name]) => name.replaceAll("_", " ")),
      [["Times", "orange", causes.map(([, count]) => count)]],
    );
  const unreadable =
    data.unreadable > 0 && `${counted(data.unreadable, "line")} could not be read.`;
  return html`<div class="sheet">
    <${Problem} tone="warn" text=${unreadable} />
    <${Figures} figures=${figures} />
    ${plot(`Load on the lease at each change of state${cut}`, points, () => loads(points))}
    <div class="beside">
      ${plot("Milliseconds to answer, by tool", tools, speeds)}
      ${plot("What wore the lease out", causes, triggers)}
    </div>
  </div>`;
}

/** @param {Answers["telemetry"]["points"]} points */
function loads(points) {
  const datasets = EVENTS.map(([name, label, tint]) => ({
    label,
    backgroundColor: colour(tint),
    pointRadius: 4,
    data: points
      .filter((each) => each.event === name)
      .map(({ time, load }) => ({ x: time, y: load })),
  }));
  const [min, max] = [points[0].time - 60_000, points[points.length - 1].time + 60_000];
  const scales = {
    x: { min, max, ticks: { callback: moment, count: 5, maxRotation: 0 } },
    y: { beginAtZero: true, ticks: { precision: 0 } },
  };
  /** @param {any} item */
  const label = ({ dataset, raw }) => `${dataset.label}: load ${raw.y}, ${moment(raw.x)}`;
  const plugins = { tooltip: { callbacks: { label } } };
  return { type: "scatter", data: { datasets }, options: { scales, plugins } };
}

/**
 * @param {string[]} labels
 * @param {[label: string, tint: string, data: number[]][]} series
 */
function bars(labels, series) {
  const datasets = series.map(([label, tint, data]) => ({
    label,
    data,
    backgroundColor: colour(tint),
  }));
  const scales = {
    x: { ticks: { precision: 0 } },
    y: { grid: { display: false }, ticks: { autoSkip: false } },
  };
  const plugins = { legend: { display: series.length > 1 } };
  return { type: "bar", data: { labels, datasets }, options: { indexAxis: "y", scales, plugins } };
}
