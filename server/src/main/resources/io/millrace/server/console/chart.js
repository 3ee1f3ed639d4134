// Lines over time, drawn by uPlot.

import uPlot from "../webjars/uplot/dist/uPlot.esm.js";
import { short } from "./format.js";
import { colour } from "./parts.js";

export const LINE_COLOURS = ["#0d9488", "#3b82f6", "#f59e0b", "#8b5cf6", "#ec4899", "#65a30d", "#0ea5e9", "#94a3b8"];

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
  #plot;
  #labels;

  constructor(height) {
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
    const data = [times, ...[...lines.values()].map((points) => times.map((time) => points.get(time) ?? null))];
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
    const line = (label, i) => ({ label, stroke: LINE_COLOURS[i], width: 2, spanGaps: true, value: (_, value) => value ?? "" });
    return {
      ...this.#size(),
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
      cursor: { drag: { x: false }, y: false },
      legend: { markers: { fill: (_, i) => LINE_COLOURS[i - 1] } },
      series: [{ label: "UTC", value: (_, seconds) => (seconds ? new Date(seconds * 1000).toISOString().slice(11, 19) : "") }, ...labels.map(line)],
      axes: [
        { ...axis, size: 28, space: 80, values: CLOCK },
        { ...axis, size: 56, values: (_, ticks) => ticks.map((tick) => (Math.abs(tick) < 1e5 ? tick : short(tick))) },
      ],
    };
  }

  close() {
    this.#resizes.disconnect();
    this.#plot?.destroy();
  }
}
