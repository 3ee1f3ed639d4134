// A form that sends one row to a stream.

import { call, path } from "./api.js";
import { card, html, notice } from "./parts.js";

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const PER_MILLISECOND = { epoch_seconds: 0.001, epoch_millis: 1, epoch_micros: 1e3, epoch_nanos: 1e6 };

/** The present time in one of the column's formats; nothing if it has only patterns of its own. */
function now({ type, formats = ["iso"] }) {
  const epoch = formats.find((format) => Object.hasOwn(PER_MILLISECOND, format));
  if (epoch) return String(Math.floor(Date.now() * PER_MILLISECOND[epoch]));
  return formats.includes("iso") ? new Date().toISOString().slice(0, type === "DATE" ? 10 : undefined) : "";
}

/** Numbers go as they were typed, so that none loses a digit. What is wrong is for the server to say. */
function jsonOf(column, text) {
  if (text === "") return "null";
  return !column.type.startsWith("VARCHAR") && isJson(text) ? text : JSON.stringify(text);
}

/** The names and positions that lead to a column in a record. */
function stepsOf({ name, path: clause = name }) {
  if (!/^\$([.[]|$)/.test(clause)) return [clause];
  const steps = clause.matchAll(/\[(\d+)]|\['([^']*)']|\["([^"]*)"]|\."([^"]*)"|\.([^.[]+)/g);
  return [...steps].map(([, position, ...names]) =>
    position ? Number(position) : names.find((each) => each !== undefined),
  );
}

/** The JSON that has each of these values at the end of its steps. */
function nest(values) {
  const below = values.filter(({ steps }) => steps.length > 0);
  if (below.length === 0) return values[0]?.json ?? "null";
  const at = (key) =>
    nest(below.filter(({ steps }) => steps[0] === key).map(({ steps, json }) => ({ steps: steps.slice(1), json })));
  const keys = [...new Set(below.map(({ steps }) => steps[0]))];
  return keys.every(Number.isInteger)
    ? `[${Array.from({ length: Math.max(...keys) + 1 }, (_, i) => at(i))}]`
    : `{${keys.map((key) => `${JSON.stringify(String(key))}:${at(key)}`)}}`;
}

/** The server takes no rows for a stream that has a source, or that the engine feeds. */
export const takesRows = (stream) => stream && stream.kind !== "derived" && stream.state !== "finished" && !stream.from;

export class TestRow {
  #redraw;
  #outcome = [];

  constructor(redraw) {
    this.#redraw = redraw;
  }

  async #send(stream, form) {
    const inputs = form.querySelectorAll("input");
    const values = stream.columns.map((column, i) => ({
      steps: stepsOf(column),
      json: jsonOf(column, inputs[i].value || (column.name === stream.timeColumn ? now(column) : "")),
    }));
    try {
      const { dropped } = await call("POST", path`streams/${stream.name}`, { body: `[${nest(values)}]` });
      this.#outcome = dropped
        ? ["The row was late, and was dropped.", "warning"]
        : ["The row was accepted.", "success"];
    } catch (error) {
      this.#outcome = [error.answer?.rejected?.[0]?.detail ?? error.message, "error"];
    }
    this.#redraw();
  }

  view(stream) {
    const submit = (event) => {
      event.preventDefault();
      this.#send(stream, event.target);
    };
    const hint = (column) =>
      column.name === stream.timeColumn && now(column)
        ? "now"
        : (column.formats?.[0] ?? (column.nullable ? "NULL" : ""));
    const field = (column, i) =>
      html` <label for="${stream.name} ${i}">${column.name}<small>${column.type}</small></label>
        <input
          id="${stream.name} ${i}"
          name=${column.name}
          autocomplete="off"
          spellcheck="false"
          placeholder=${hint(column)}
        />`;
    return card(
      `Send a test row to ${stream.name}`,
      html`<form class="fields" @submit=${submit}>
          ${stream.columns.map(field)}<button class="primary">Send</button>
        </form>
        ${notice(...this.#outcome)}`,
      html`<span class="muted">It reaches every query and sink.</span>`,
    );
  }
}
