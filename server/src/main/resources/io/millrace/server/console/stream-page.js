// One stream: its counters, its rate, a test row, and what it rejected.

import { call, path } from "./api.js";
import { Chart } from "./chart.js";
import { bytes, count, duration, rate } from "./format.js";
import { monitor } from "./monitor.js";
import { card, html, lagTile, link, missing, nothing, pill, rejectedTile, tile } from "./parts.js";
import { rejectionsCard } from "./rejections.js";
import { takesRows, TestRow } from "./test-row.js";

function reasons({ rejectedBy, dropped }) {
  const some = Object.entries({ ...rejectedBy, dropped }).filter(([, rows]) => rows > 0);
  return some.map(([reason, rows]) => `${count(rows)} ${reason}`).join(", ") || "rows";
}

function readers(name) {
  const links = monitor.queries
    .filter((query) => query.inputs.includes(name))
    .map((query, i) => html`${i > 0 ? ", " : ""}<a href=${link("queries", query.name)}>${query.name}</a>`);
  return links.length === 0
    ? "read by no query"
    : html`read by ${links.slice(0, 8)}${links.length > 8 ? ` and ${count(links.length - 8)} more` : ""}`;
}

export class StreamPage {
  #name;
  #testRow;
  #chart = new Chart({ height: 230, isRate: true });
  #rejections = [];

  constructor(name, redraw) {
    this.#name = name;
    this.#testRow = new TestRow(redraw);
  }

  async poll() {
    this.#rejections = await call("GET", path`rejections?source=${this.#name}`);
  }

  view() {
    const stream = monitor.stream(this.#name);
    if (!stream) return missing("stream", this.#name);
    const rates = new Map([["rows in", stream.in.rates]]);
    return html` <header>
        <h1>${stream.name}</h1>
        ${pill(stream.kind, "")}${pill(stream.state)}
        <span class="muted"
          >${stream.from ? `from ${stream.from.connector} ${stream.from.address} · ` : ""}${readers(stream.name)}${stream.slowestProducer ? ` · slowest producer: ${stream.slowestProducer}` : ""}</span
        >
      </header>
      <dl class="tiles">
        ${tile("Rows in", rate(stream.in.rate), `${count(stream.rowsIn)} in all`, { history: stream.in.history })}
        ${rejectedTile(stream.rejected, reasons(stream))} ${tile("State", bytes(stream.stateBytes), "estimated")}
        ${lagTile(stream)} ${tile("Latency", duration(stream.latencySeconds), "age of the newest row")}
      </dl>
      <div class="pair">
        ${card("Rows a second", this.#chart.show(rates))} ${takesRows(stream) ? this.#testRow.view(stream) : nothing}
      </div>
      ${rejectionsCard(this.#rejections)}`;
  }

  close() {
    this.#chart.close();
  }
}
