// Lines over time, drawn by uPlot.

import uPlot from "../webjars/uplot/dist/uPlot.esm.js";
import { count, rate, time, UNKNOWN } from "./format.js";
import { colour } from "./parts.js";

const LINE_COLOURS = ["#0d9488", "#3b82f6", "#f59e0b", "#8b5cf6", "#ec4899", "#65a30d", "#0ea5e9", "#94a3b8"];

export const MAX_LINES = LINE_COLOURS.length;

const MAX_DOTS = 12;
const MIN_SECONDS = 10;
const TICKS = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

/** How the time axis spells its ticks, by their least distance in seconds. */
const CLOCK = [
  [86400, "{MMM} {D}"],
  [60, "{HH}:{mm}"],
  [1, "{HH}:{mm}:{ss}"],
  [0.001, "{ss}.{fff}"],
].map(([step, pattern]) => [step, pattern, null, null, null, null, null, null, 1]);

export class Chart {
  element = Object.assign(document.createElement("div"), { className: "chart" });
  #resizes = new ResizeObserver(() => this.#plot?.setSize(this.#size()));
  #height;
  #isRate;
  #plot;
  #labels;

  /** A rate is drawn as an area, from zero. */
  constructor({ height, isRate = false }) {
    this.#isRate = isRate;
    this.#height = height;
    this.#resizes.observe(this.element);
  }

  #size() {
    return { width: this.element.clientWidth, height: this.#height };
  }

  /** Takes a Map from each line's label to its points, a Map from seconds since 1970 to a value. */
  show(lines) {
    const labels = [...lines.keys()];
    const times = [...new Set([...lines.values()].flatMap((points) => [...points.keys()]))].sort((a, b) => a - b);
    const data = [times, ...[...lines.values()].map((points) => times.map((seconds) => points.get(seconds) ?? null))];
    if (JSON.stringify(labels) === this.#labels) {
      this.#plot.setData(data);
    } else {
      this.#labels = JSON.stringify(labels);
      this.#plot?.destroy();
      this.#plot = new uPlot(this.#options(labels), data, this.element);
    }
    return this.element;
  }

  #options(labels) {
    const axis = {
      stroke: () => colour("muted"),
      font: `11px ${getComputedStyle(document.body).fontFamily}`,
      grid: { stroke: () => colour("line"), width: 1 },
      ticks: { show: false },
    };
    // The legend has the values under the pointer, or else the latest.
    const legend = (format) => (plot, value, series, index) => {
      const shown = index == null ? plot.data[series]?.findLast((each) => each != null) : value;
      return shown == null ? UNKNOWN : format(shown);
    };
    const line = (label, i) => ({
      label,
      stroke: LINE_COLOURS[i],
      fill: this.#isRate ? `${LINE_COLOURS[i]}1a` : undefined,
      width: 2,
      spanGaps: true,
      points: { show: (plot) => plot.data[0].length <= MAX_DOTS },
      value: legend(this.#isRate ? rate : count),
    });
    return {
      ...this.#size(),
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
      scales: {
        x: { range: (_, first, last) => [Math.min(first, last - MIN_SECONDS), last] },
        y: this.#isRate ? { range: (_, least, most) => [0, most * 1.1 || 1] } : {},
      },
      cursor: { drag: { x: false }, y: false },
      legend: { markers: { fill: (_, i) => LINE_COLOURS[i - 1] } },
      series: [
        { label: "UTC", value: legend((seconds) => time(new Date(seconds * 1000).toISOString())) },
        ...labels.map(line),
      ],
      axes: [
        { ...axis, size: 28, space: 80, values: CLOCK },
        { ...axis, size: 60, values: (_, ticks) => ticks.map((tick) => TICKS.format(tick)) },
      ],
    };
  }

  close() {
    this.#resizes.disconnect();
    this.#plot?.destroy();
  }
}
