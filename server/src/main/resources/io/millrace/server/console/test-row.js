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

/** Numbers go as they were typed, so that none loses a digit. What is wrong is for the server to say. */
function valueOf(column, text, isTime) {
  if (text === "") return isTime ? JSON.stringify(new Date().toISOString()) : "null";
  return !column.type.startsWith("VARCHAR") && isJson(text) ? text : JSON.stringify(text);
}

export class TestRow {
  #redraw;
  #outcome = [];

  constructor(redraw) {
    this.#redraw = redraw;
  }

  async #send(stream, form) {
    const inputs = form.querySelectorAll("input");
    const fields = stream.columns.map(
      (column, i) => `${JSON.stringify(column.name)}:${valueOf(column, inputs[i].value, column.name === stream.timeColumn)}`,
    );
    try {
      await call("POST", path`streams/${stream.name}`, { body: `{${fields}}` });
      this.#outcome = ["The row was accepted.", "success"];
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
    const field = ({ name, type, nullable }, i) => html`
      <label for="column-${i}">${name}<small>${type}</small></label>
      <input id="column-${i}" autocomplete="off" spellcheck="false" placeholder=${name === stream.timeColumn ? "now" : nullable ? "NULL" : ""} />`;
    return card(
      "Send a test row",
      html`<form class="fields" @submit=${submit}>${stream.columns.map(field)}<button class="primary">Send</button></form>
        ${notice(...this.#outcome)}`,
      html`<span class="muted">It reaches every query and sink, like any other.</span>`,
    );
  }
}
