// A query's results as they come, in a chart and a table.

import { listen, path } from "./api.js";
import { Chart, MAX_LINES } from "./chart.js";
import { clipped, count, plural, time } from "./format.js";
import { card, empty, html, nothing, notice } from "./parts.js";
import { numberOf, ResultRows, textOf } from "./result-rows.js";

const MAX_SHOWN = 100;
const REDRAW_MILLIS = 250;

const isNumeric = ({ type }) => /^(INT|BIGINT|DECIMAL|FLOAT|DOUBLE)\b/.test(type);

function cell(column, value) {
  const look = isNumeric(column) ? "number" : "text";
  if (value == null) return html`<td class="${look} null">NULL</td>`;
  return html`<td class=${look}>${clipped(textOf(value))}</td>`;
}

export class LiveResults {
  #redraw;
  #chart = new Chart({ height: 266 });
  #query;
  #rows;
  #connection;
  #isPaused = false;
  /** Why it is paused, if the user did not ask for that. */
  #reason;
  #pendingRedraw;
  #plotted;
  #order;

  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Listens to the query, again if it has other columns now or the connection was lost. */
  follow(query) {
    if (query.feeds) return;
    const shape = (each) => JSON.stringify([each?.columns, each?.changelog]);
    if (shape(query) !== shape(this.#query)) {
      const { columns, changelog } = query;
      this.#disconnect();
      this.#rows = new ResultRows(query);
      this.#plotted = {
        column: columns.findIndex(isNumeric),
        by: columns.findIndex(({ type }) => type.startsWith("VARCHAR")),
      };
      this.#order = changelog ? { column: 0, sign: 1 } : undefined;
    }
    this.#query = query;
    if (query.state === "running" && !this.#isPaused && !this.#connection) this.#connect();
  }

  /** A changelog starts again with the present rows. A reader that was cut off would be so again. */
  async #connect() {
    const connection = (this.#connection = new AbortController());
    if (this.#query.changelog) this.#rows = new ResultRows(this.#query);
    try {
      await listen(path`queries/${this.#query.name}/results`, connection.signal, (event, data) => {
        if (event === "message") this.#rows.add(data);
        if (event === "error") this.#pause(JSON.parse(data).reason);
        this.#redrawSoon();
      });
    } catch (error) {
      if (error.status > 0) this.#pause(error.message);
    }
    if (this.#connection === connection) this.#connection = undefined;
  }

  #disconnect() {
    this.#connection?.abort();
    this.#connection = undefined;
  }

  #pause(reason) {
    this.#disconnect();
    this.#isPaused = true;
    this.#reason = reason;
    this.#redraw();
  }

  #resume() {
    this.#isPaused = false;
    this.#reason = undefined;
    this.follow(this.#query);
    this.#redraw();
  }

  #redrawSoon() {
    this.#pendingRedraw ??= setTimeout(() => {
      this.#pendingRedraw = undefined;
      this.#redraw();
    }, REDRAW_MILLIS);
  }

  #sorted(rows) {
    if (!this.#order) return rows;
    const { column, sign } = this.#order;
    const compare = isNumeric(this.#query.columns[column])
      ? (a, b) => (a == null) - (b == null) || numberOf(a) - numberOf(b)
      : (a, b) => textOf(a).localeCompare(textOf(b));
    return rows.sort((a, b) => sign * compare(a.values[column], b.values[column]));
  }

  #heading(column, i) {
    const sign = this.#order?.column === i ? this.#order.sign : 0;
    const sort = () => {
      this.#order = sign < 0 && !this.#query.changelog ? undefined : { column: i, sign: -sign || 1 };
      this.#redraw();
    };
    return html`<th
      class=${isNumeric(column) ? "number" : ""}
      aria-sort=${sign ? (sign > 0 ? "ascending" : "descending") : nothing}
    >
      <button class="plain" title=${column.type} @click=${sort}>${column.name}</button>
    </th>`;
  }

  #table(rows) {
    const { columns, changelog } = this.#query;
    const line = ({ time: when, values }) =>
      html`<tr>
        <td class="time muted" title=${when}>${when && time(when)}</td>
        ${values.map((value, i) => cell(columns[i], value))}
      </tr>`;
    return html`<div class="scrolls">
      <table>
        <thead>
          <tr>
            <th>${changelog ? "Since" : "UTC"}</th>
            ${columns.map((column, i) => this.#heading(column, i))}
          </tr>
        </thead>
        <tbody>
          ${this.#sorted(rows).slice(0, MAX_SHOWN).map(line)}
        </tbody>
      </table>
    </div>`;
  }

  #choice(label, part, options) {
    const choose = (event) => {
      this.#plotted[part] = Number(event.target.value);
      this.#redraw();
    };
    return html`<label class="muted"
      >${label}
      <select @change=${choose}>
        ${options.map(([i, name]) => html`<option value=${i} .selected=${i === this.#plotted[part]}>${name}</option>`)}
      </select></label
    >`;
  }

  #tools(rows, lines) {
    const { columns, changelog, state } = this.#query;
    const named = (wanted) => columns.flatMap((column, i) => (wanted(column) ? [[i, column.name]] : []));
    const total = this.#rows.isPartial ? `more than ${count(rows.length)} rows` : plural(rows.length, "row");
    return html` <span class="muted" ?hidden=${!changelog}
        >${rows.length > MAX_SHOWN ? `${MAX_SHOWN} of ` : ""}${total} now</span
      >
      <span class="muted" ?hidden=${lines.length <= MAX_LINES}>${MAX_LINES} of ${count(lines.length)} lines</span>
      ${
        this.#plotted.column < 0
          ? nothing
          : [
              this.#choice("Chart", "column", named(isNumeric)),
              this.#choice("by", "by", [[-1, "nothing"], ...named(() => true)]),
            ]
      }
      <button ?disabled=${state !== "running"} @click=${() => (this.#isPaused ? this.#resume() : this.#pause())}>
        ${this.#isPaused ? "Resume" : "Pause"}
      </button>`;
  }

  view() {
    if (!this.#query) return nothing;
    const rows = this.#rows.shown;
    const { column, by } = this.#plotted;
    const lines = column < 0 ? [] : this.#rows.lines(column, by);
    const chart = () => (column < 0 ? nothing : this.#chart.show(new Map(lines.slice(0, MAX_LINES))));
    const body =
      this.#rows.recent.length === 0
        ? empty(
            this.#query.state === "running"
              ? "Results appear here as the query gives them."
              : "The query is not running.",
          )
        : html`<div class="results">${chart()}${this.#table(rows)}</div>`;
    return card(
      "Live results",
      html`${notice(this.#reason && `Paused: ${this.#reason}`, "warning")}${body}`,
      this.#tools(rows, lines),
    );
  }

  close() {
    this.#disconnect();
    this.#chart.close();
  }
}
