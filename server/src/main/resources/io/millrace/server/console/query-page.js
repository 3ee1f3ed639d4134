// One query: its counters, its live results, its plan, and the rows that it failed on.

import { call, path } from "./api.js";
import { bytes, clipped, count, duration, rate } from "./format.js";
import { LiveResults } from "./live-results.js";
import { monitor } from "./monitor.js";
import { card, html, lagTile, link, missing, nothing, notice, pill, rejectedTile, tile } from "./parts.js";
import { rejectionsCard } from "./rejections.js";
import { takesRows, TestRow } from "./test-row.js";

const FIGURES = ["Rows in", "Rows out", "Failures", "State", "Lag", "Latency"];

/** An operator's row of the table, then those of its inputs. */
function steps(operator, depth = 0) {
  const { description, stateBound, due, rowsIn, rowsOut, failures, stateBytes, inputs } = operator;
  const [, kind, detail] = description.match(/^(\w*)(.*)$/s);
  const notes = [stateBound && `keeps ${stateBound}`, due && `waits for ${due}`].filter(Boolean).join(" · ");
  const row = html`<tr>
    <td>
      <div class="step ${depth > 0 ? "below" : ""}" .style=${`--depth: ${Math.max(0, depth - 1)}`}>
        <div><b>${kind}</b><code class="text">${clipped(detail)}</code><small>${notes}</small></div>
      </div>
    </td>
    <td class="number">${count(rowsIn)}</td>
    <td class="number">${count(rowsOut)}</td>
    <td class="number ${failures > 0 ? "bad" : "muted"}">${count(failures)}</td>
    <td class="number">${stateBound ? bytes(stateBytes) : ""}</td>
    <td class="number">${duration(operator.watermarkLagSeconds)}</td>
    <td class="number">${due ? duration(operator.latencySeconds) : ""}</td>
  </tr>`;
  return [row, ...inputs.flatMap((input) => steps(input, depth + 1))];
}

const planCard = (plan) =>
  card(
    "Plan",
    html`<table>
      <thead>
        <tr>
          <th>Operator</th>
          ${FIGURES.map((title) => html`<th class="number">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${steps(plan)}
      </tbody>
    </table>`,
    html`<span class="muted">Rows flow from the bottom up.</span>`,
  );

function waiting({ due, stream, producer }) {
  const input = html`<a href=${link("streams", stream)}>${stream}</a>${producer ? ` (producer ${producer})` : ""}`;
  return due ? html`· ${due} waits for ${input}` : html`· waits for rows of ${input}`;
}

export class QueryPage {
  #name;
  #results;
  #plan;
  #rejections = [];
  #redraw;
  /** A form for each input, while they are shown. */
  #testRows;

  constructor(name, redraw) {
    this.#name = name;
    this.#redraw = redraw;
    this.#results = new LiveResults(redraw);
  }

  async poll() {
    const query = monitor.query(this.#name);
    if (!query) return;
    this.#results.follow(query);
    [{ plan: this.#plan }, this.#rejections] = await Promise.all([
      call("GET", path`queries/${this.#name}`),
      call("GET", path`rejections?query=${this.#name}`),
    ]);
  }

  #toggleTestRows(inputs) {
    this.#testRows = this.#testRows ? undefined : new Map(inputs.map(({ name }) => [name, new TestRow(this.#redraw)]));
    this.#redraw();
  }

  view() {
    const query = monitor.query(this.#name);
    if (!query) return missing("query", this.#name);
    const { latencySeconds: latency } = query;
    const inputs = query.inputs.map((name) => monitor.stream(name)).filter(takesRows);
    return html` <header>
        <h1>${query.name}</h1>
        ${pill(query.state)}${pill(query.changelog ? "changelog" : "stream", "")}
        <span class="muted remark">
          in
          <a href=${link("applications", query.application)}>${query.application}</a>
          ${query.waitsFor ? waiting(query.waitsFor) : nothing}
        </span>
        <button
          ?hidden=${inputs.length === 0}
          aria-expanded=${Boolean(this.#testRows)}
          @click=${() => this.#toggleTestRows(inputs)}
        >
          Test row
        </button>
      </header>
      ${notice(query.failure, "error")}
      <dl class="tiles">
        ${tile("Rows in", rate(query.in.rate), `${count(query.rowsIn)} in all`, { history: query.in.history })}
        ${tile("Results", rate(query.out.rate), `${count(query.rowsOut)} in all`, { history: query.out.history })}
        ${rejectedTile(query.rejected, "rows")} ${tile("State", bytes(query.stateBytes), "estimated")} ${lagTile(query)}
        ${tile("Latency", duration(latency?.median), latency ? `worst ${duration(latency.max)}` : "no result sampled")}
      </dl>
      <div class="pair" ?hidden=${!this.#testRows}>
        ${inputs.map((input) => this.#testRows?.get(input.name)?.view(input))}
      </div>
      ${this.#results.view()} ${this.#plan ? planCard(this.#plan) : nothing} ${rejectionsCard(this.#rejections)}`;
  }

  close() {
    this.#results.close();
  }
}
