import { Log } from "#page/activity/log.js";
import { Telemetry } from "#page/activity/telemetry.js";
import { html } from "#page/libraries.js";
import { Tabs } from "#page/parts/basics.js";
import { address } from "#page/routes.js";
import { start } from "#page/server.js";

/** @param {{given: import("#page/routes.js").Given}} props */
export function ActivityPage({ given }) {
  const isOfLease = given.show === "telemetry";
  const tabs = [
    { title: "Log", to: address("activity"), isShown: !isOfLease },
    {
      title: "Lease telemetry",
      to: address("activity", { show: "telemetry" }),
      isShown: isOfLease,
    },
  ];
  const bar = start.exported
    ? html`<small>Overrides and skipped gates. Receipts, blocks and telemetry are private.</small>`
    : html`<${Tabs} tabs=${tabs} />`;
  return html`<div class="toolbar">${bar}</div>
    <${isOfLease ? Telemetry : Log} kind=${given.kind} />`;
}
