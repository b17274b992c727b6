import { Chart, html, useEffect, useRef } from "#page/libraries.js";
import { colour, theme } from "#page/theme.js";

/** @import { ChartConfiguration } from "chart.js" */

/**
 * It is drawn again when `of` or the theme changes.
 * @param {{title: string, of: unknown, make: () => ChartConfiguration<any>}} props
 */
export function Plot({ title, of, make }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    Chart.defaults.set({
      color: colour("quiet"),
      borderColor: colour("line"),
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      font: { family: getComputedStyle(document.body).fontFamily },
      plugins: { legend: { position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } } },
      datasets: { bar: { maxBarThickness: 28 } },
    });
    const chart = canvas.current && new Chart(canvas.current, make());
    return () => chart?.destroy();
  }, [of, theme.value]);
  return html`<figure>
    <figcaption>${title}</figcaption>
    <div><canvas ref=${canvas} role="img" aria-label=${title} /></div>
  </figure>`;
}
