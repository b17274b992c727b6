// A picture, laid out and drawn by Cytoscape.
import { cytoscape, html, useEffect, useRef } from "#page/libraries.js";
import { arrange } from "#page/map/layout.js";
import { isCode } from "#page/map/model.js";
import { shares, tally } from "#page/map/scales.js";
import { colour, theme } from "#page/theme.js";

/** @import { Core } from "cytoscape" */
/** @import { Part } from "#page/map/model.js" */
/** @import { Picture } from "#page/map/picture.js" */
/** @import { Scale } from "#page/map/scales.js" */

const PADDING = 28;
const MAX_FITTED_ZOOM = 1.15;
const MAX_LABEL = 34;
/** @type {Map<string, Record<string, {x: number, y: number}>>} A layout can take a second. */
const arranged = new Map();

/** @param {{picture: Picture, scale: Scale, open: (to: string) => void}} props */
export function Canvas({ picture, scale, open }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const graph = useRef(/** @type {Core | null} */ (null));
  const opening = useRef(open);
  opening.current = open;
  useEffect(() => {
    const cy = start(/** @type {HTMLElement} */ (box.current), (to) => opening.current(to));
    graph.current = cy;
    return () => cy.destroy();
  }, []);
  const shape = useRef("");
  useEffect(() => {
    const cy = /** @type {Core} */ (graph.current);
    const made = elements(picture, scale);
    cy.style(style(scale));
    // The reader's pan and zoom stay, unless there is something else to see.
    const now = `${picture.place.to} ${made.map((each) => each.data.id).sort()}`;
    if (now === shape.current) {
      for (const { data } of made) cy.getElementById(data.id).data(data);
    } else {
      cy.elements().remove();
      cy.add(made);
      const known = arranged.get(now);
      if (known) cy.nodes().positions((node) => known[node.id()]);
      else arrange(cy, picture.inner.some(isCode));
      arranged.set(now, Object.fromEntries(cy.nodes().map((x) => [x.id(), { ...x.position() }])));
      fit(cy);
    }
    shape.current = now;
  }, [picture, scale, theme.value]);
  /** @param {number} by */
  const zoom = (by) => {
    const cy = /** @type {Core} */ (graph.current);
    cy.zoom({ level: cy.zoom() * by, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  };
  return html`
    <div class="canvas" ref=${box} role="img" aria-label="The calls of what is listed beside" />
    <div class="zoom segments">
      <button aria-label="Zoom out" onClick=${() => zoom(0.75)}>−</button>
      <button aria-label="Zoom in" onClick=${() => zoom(1 / 0.75)}>+</button>
      <button onClick=${() => graph.current && fit(graph.current)}>Fit</button>
    </div>`;
}

/**
 * @param {HTMLElement} container
 * @param {(to: string) => void} open
 */
function start(container, open) {
  const cy = cytoscape({ container, minZoom: 0.1, maxZoom: 3, autounselectify: true });
  cy.on("tap", "node", ({ target }) => open(target.id()));
  cy.on("mouseover", "node", ({ target }) => {
    cy.elements().difference(target.closedNeighborhood()).addClass("faded");
    container.title = target.data("title");
  });
  cy.on("mouseout remove", "node", () => {
    if (container.title) cy.elements().removeClass("faded");
    container.title = "";
  });
  cy.on("resize", () => fit(cy));
  return cy;
}

/** @param {Core} cy */
function fit(cy) {
  cy.fit(undefined, PADDING);
  cy.zoom(Math.min(cy.zoom(), MAX_FITTED_ZOOM));
  cy.center();
}

/**
 * @param {Picture} picture
 * @param {Scale} scale
 */
function elements({ place, inner, outer, lines }, scale) {
  const largest = Math.max(...inner.map((each) => each.symbols.length));
  const label = labels(place, [...inner, ...outer]);
  const nodes = [...inner, ...outer].map((part) => {
    const isOuter = outer.includes(part);
    const size = isOuter ? 16 : 18 + 38 * Math.sqrt(part.symbols.length / largest);
    const slices = shares(tally(scale, part)).map((share, at) => [`share${at}`, share]);
    const data = {
      ...Object.fromEntries(slices),
      id: part.to,
      label: label(part),
      title: isCode(part) ? `${part.name}\n${part.parent.name}` : part.name,
      size,
      level: isCode(part) ? scale.level(part) : -1,
    };
    const kind = isOuter ? "outer" : isCode(part) ? "symbol" : "whole";
    return { data, classes: part === place ? `${kind} chosen` : kind };
  });
  const most = Math.max(4, ...lines.map((each) => each.count));
  const edges = lines.map(({ from, to, count }) => ({
    data: {
      id: `${from.to} ${to.to}`,
      source: from.to,
      target: to.to,
      width: 1 + 3 * Math.sqrt((count - 1) / most),
    },
    classes: [
      (outer.includes(from) || outer.includes(to)) && "outer",
      inner.some(isCode) && "call",
      from === place && "outgoing",
      to === place && "incoming",
    ].flatMap((each) => each || []),
  }));
  return [...nodes, ...edges];
}

/**
 * A file is named by as little of its path as tells it from the others.
 * @param {Part} place
 * @param {Part[]} parts
 */
function labels(place, parts) {
  /** @type {(path: string, count: number) => string} */
  const tail = (path, count) => path.split("/").slice(-count).join("/");
  /** @param {string} text */
  const cut = (text) => (text.length > MAX_LABEL ? `…${text.slice(1 - MAX_LABEL)}` : text);
  /** @param {string} cluster */
  const brief = (cluster) => cluster.replace(/\S*\/(\S+\/\S+)/, "$1");
  /** @param {Part} part */
  return (part) => {
    if (isCode(part)) {
      const isAbroad = isCode(place) && part.parent !== place.parent;
      return cut(part.name) + (isAbroad ? `\n${cut(tail(part.parent.name, 2))}` : "");
    }
    if (!part.parent?.parent) {
      const isTwin = parts.some((x) => x !== part && brief(x.name) === brief(part.name));
      return isTwin ? part.name : brief(part.name);
    }
    let count = 1;
    /** @param {Part} other */
    const isAlike = (other) => other !== part && tail(other.name, count) === tail(part.name, count);
    while (tail(part.name, count) !== part.name && parts.some(isAlike)) count += 1;
    return cut(tail(part.name, count));
  };
}

/**
 * @param {Scale} scale
 * @returns {any[]}
 */
function style({ levels }) {
  const { fontFamily } = getComputedStyle(document.body);
  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d")
  );
  ruler.font = `13px ${fontFamily}`;
  /** @type {(node: any) => string[]} */
  const lines = (node) => node.data("label").split("\n");
  const slices = levels.flatMap(([, name], at) => [
    [`pie-${at + 1}-background-color`, colour(name)],
    [`pie-${at + 1}-background-size`, `data(share${at})`],
  ]);
  const fills = levels.map(([, name], at) => [
    `.symbol[level = ${at}]`,
    { "background-color": colour(name), "border-color": colour(name) },
  ]);
  const rules = {
    node: {
      label: "data(label)",
      color: colour("text"),
      width: "data(size)",
      height: "data(size)",
      "font-size": 13,
      "font-family": fontFamily,
      "text-wrap": "wrap",
      "text-valign": "bottom",
      "text-events": "yes",
      "background-color": colour("ground"),
      "overlay-opacity": 0,
    },
    ".whole, node.outer": {
      "text-margin-y": 3,
      "text-outline-width": 2,
      "text-outline-color": colour("ground"),
    },
    ".whole": { "pie-hole": "55%", ...Object.fromEntries(slices) },
    "node.outer": {
      color: colour("quiet"),
      "border-width": 1.5,
      "border-style": "dashed",
      "border-color": colour("quiet"),
    },
    ".symbol": {
      shape: "round-rectangle",
      /** @param {any} node */
      width: (node) => 16 + Math.max(...lines(node).map((x) => ruler.measureText(x).width)),
      /** @param {any} node */
      height: (node) => 10 + 14 * lines(node).length,
      "text-valign": "center",
      "border-width": 1,
      "background-opacity": 0.3,
    },
    ...Object.fromEntries(fills),
    ".chosen": { "border-width": 2.5, "border-color": colour("text") },
    edge: {
      width: "data(width)",
      opacity: 0.45,
      events: "no",
      "curve-style": "bezier",
      "line-color": colour("quiet"),
      "target-arrow-color": colour("quiet"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
    },
    "edge.outer": { "line-style": "dashed", opacity: 0.3 },
    "edge.call": { "source-endpoint": "90deg", "target-endpoint": "270deg" },
    ".outgoing, .incoming": { "curve-style": "round-taxi", "taxi-direction": "rightward" },
    ".outgoing": { "taxi-turn": "20px" },
    ".incoming": { "taxi-turn": "-24px" },
    ".faded": { opacity: 0.12 },
  };
  return Object.entries(rules).map(([selector, own]) => ({ selector, style: own }));
}
