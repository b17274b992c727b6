// Where the nodes go. Dagre and Cola place what is connected, and the rest is set below it.

/** @import { Collection, Core } from "cytoscape" */

const GAP = 20;
const CROWD = 24; // More nodes are set closer, so that their names can still be read.

/**
 * Calls read from left to right. Clusters and files call each other in circles, so they attract.
 * @param {Core} cy
 * @param {boolean} isOfSymbols
 */
export function arrange(cy, isOfSymbols) {
  const islands = cy.elements().components();
  islands.sort((a, b) => b.length - a.length);
  for (const island of islands.filter((each) => each.length > 1)) {
    if (isOfSymbols) {
      lay(island, { name: "dagre", rankDir: "LR", nodeSep: 8, rankSep: 48, edgeSep: 4 });
    } else {
      // From a circle, not from chance, so that the same program gives the same picture.
      lay(island, { name: "circle" });
      const edgeLength = island.nodes().length > CROWD ? 70 : 130;
      const spacing = { nodeSpacing: 9, edgeLength, maxSimulationTime: 1000 };
      lay(island, { name: "cola", randomize: false, avoidOverlap: true, ...spacing });
    }
  }
  shelve(islands, cy.width() / cy.height());
}

/**
 * @param {Collection} island
 * @param {object} options
 */
function lay(island, options) {
  const common = { animate: false, fit: false, nodeDimensionsIncludeLabels: true };
  island.layout(/** @type {any} */ ({ ...common, ...options })).run();
}

/**
 * Side by side in rows, which together have about the shape of the screen.
 * @param {Collection[]} islands
 * @param {number} aspect
 */
function shelve(islands, aspect) {
  const boxes = islands.map((each) => each.nodes().boundingBox());
  const area = boxes.reduce((sum, { w, h }) => sum + (w + GAP) * (h + GAP), 0);
  const width = Math.max(Math.sqrt(area * aspect), ...boxes.map((each) => each.w));
  let [x, y, bottom] = [0, 0, 0];
  boxes.forEach(({ x1, y1, w, h }, at) => {
    if (x + w > width) [x, y] = [0, bottom + GAP];
    islands[at].nodes().shift({ x: x - x1, y: y - y1 });
    [x, bottom] = [x + w + GAP, Math.max(bottom, y + h)];
  });
}
