// An application's text: checked as it is typed, then deployed, stopped, started or deleted.

import { call, path } from "./api.js";
import { CodeEditor } from "./code-editor.js";
import { monitor } from "./monitor.js";
import { empty, html, link, missing, nothing, notice, pill } from "./parts.js";

const CHECK_AFTER_MILLIS = 400;

/** Edits that are not deployed yet, by application, so that looking at another page loses none. */
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

/** The `:names` outside strings, quoted names, comments and casts. */
const parametersOf = (text) => [
  ...new Set(
    [...text.matchAll(/'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\/|::|:([\p{L}_][\p{L}\p{N}_]*)/gu)].flatMap(
      ([, name]) => name ?? [],
    ),
  ),
];

const knownNames = () =>
  [...monitor.streams, ...monitor.queries].flatMap(({ name, kind, columns }) => [
    { value: name, meta: kind ?? "query" },
    ...columns.map((column) => ({ value: column.name, meta: column.type })),
  ]);

export class ApplicationPage {
  /** Empty for a new application. */
  #name;
  #redraw;
  #editor;
  #deployed;
  #draft;
  /** What the server last said of the text: { diagnostics, changes, error }. */
  #verdict;
  #outcome = [];
  #timer;
  #isLoaded = false;

  constructor(name, redraw) {
    this.#name = name;
    this.#redraw = redraw;
  }

  get #application() {
    return monitor.applications.find(({ name }) => name === this.#name);
  }

  async poll() {
    if (this.#isLoaded || (this.#name && !this.#application)) return;
    const [keywords, { text, parameters }] = await Promise.all([
      call("GET", "console/keywords.json"),
      this.#name ? call("GET", path`applications/${this.#name}`) : { text: "", parameters: {} },
    ]);
    if (this.#isLoaded) return;
    this.#isLoaded = true;
    if (text === undefined) return;
    this.#deployed = { name: this.#name, text, parameters };
    this.#draft = drafts.get(this.#name) ?? structuredClone(this.#deployed);
    this.#editor = new CodeEditor({
      text: this.#draft.text,
      keywords,
      words: knownNames,
      onChange: () => this.#edit({ text: this.#editor.text }),
      onSubmit: () => this.#deploy(),
    });
    this.#check();
  }

  #edit(change) {
    this.#draft = { ...this.#draft, ...change };
    if (JSON.stringify(this.#draft) === JSON.stringify(this.#deployed)) drafts.delete(this.#name);
    else drafts.set(this.#name, this.#draft);
    this.#outcome = [];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), CHECK_AFTER_MILLIS);
  }

  /** Shows the answer in the editor, unless the text has changed since. Says whether it was taken. */
  async #put(options, reset = []) {
    const draft = this.#draft;
    const given = parametersOf(draft.text).filter((name) => draft.parameters[name]);
    const parameters = Object.fromEntries(given.map((name) => [name, draft.parameters[name]]));
    const body = JSON.stringify({ text: draft.text, parameters, reset });
    const verdict = await call("PUT", path`applications/${draft.name || "untitled"}` + options, { body }).catch(
      (error) => ({
        ...error.answer,
        error: error.message,
      }),
    );
    if (draft === this.#draft) this.#show(verdict);
    return !verdict.error;
  }

  #show(verdict) {
    this.#verdict = verdict;
    this.#editor.mark(verdict?.diagnostics ?? []);
    this.#redraw();
  }

  #check() {
    return this.#draft.text.trim() ? this.#put("?dry_run=true") : this.#show(undefined);
  }

  async #deploy() {
    const draft = this.#draft;
    const isTaken = monitor.applications.some(({ name }) => name.toLowerCase() === draft.name.toLowerCase());
    if (!this.#name && (!draft.name || isTaken)) {
      this.#outcome = [
        isTaken ? `There is an application named ${draft.name} already.` : "Give the application a name.",
        "error",
      ];
      return this.#redraw();
    }
    clearTimeout(this.#timer);
    if (!(await this.#put("?dry_run=true")) && this.#resets.length === 0) return;
    const reset = this.#resets;
    if (reset.length > 0 && !confirm(`The state of ${reset.join(", ")} cannot be kept. Deploy, and start with none?`))
      return;
    if (!(await this.#put("", reset))) return;
    this.#deployed = draft;
    if (draft === this.#draft || !this.#name) drafts.delete(this.#name);
    this.#outcome = ["Deployed.", "success"];
    await monitor.poll();
    location.hash = link("applications", draft.name);
    this.#redraw();
  }

  get #resets() {
    return (this.#verdict?.changes ?? []).filter(({ state }) => state === "refused").map(({ name }) => name);
  }

  async #act(question, method, address) {
    if (question && !confirm(question)) return;
    try {
      await call(method, address);
      this.#outcome = [];
      await monitor.poll();
      if (!this.#application) {
        drafts.delete(this.#name);
        location.hash = "#/";
      }
    } catch (error) {
      this.#outcome = [error.message, "error"];
    }
    this.#redraw();
  }

  #controls({ name, state }) {
    const address = path`applications/${name}`;
    return html` ${
        state === "stopped"
          ? html`<button @click=${() => this.#act("", "POST", `${address}/start`)}>Start</button>`
          : html`<button
              @click=${() => this.#act(`Stop ${name}? Its queries will miss the rows that come meanwhile.`, "POST", `${address}/stop`)}
            >
              Stop
            </button>`
      }
      <button class="bad" @click=${() => this.#act(`Delete ${name}, and its state?`, "DELETE", address)}>
        Delete
      </button>`;
  }

  #parameters() {
    const { text, parameters } = this.#draft;
    const field = (name, i) => {
      const set = (event) => this.#edit({ parameters: { ...this.#draft.parameters, [name]: event.target.value } });
      return html`<label for="parameter-${i}"><code>:${name}</code></label>
        <input
          id="parameter-${i}"
          placeholder="value"
          .value=${Object.hasOwn(parameters, name) ? parameters[name] : ""}
          @input=${set}
        />`;
    };
    const names = parametersOf(text);
    return names.length === 0 ? nothing : html`<div class="fields">${names.map(field)}</div>`;
  }

  #remarks() {
    if (!this.#verdict)
      return html`<li class="muted">
        Text is checked as you type. Ctrl-Space completes a name, and Ctrl-Enter deploys.
      </li>`;
    const { diagnostics = [], changes = [], error } = this.#verdict;
    const remark = (word, tone, ...content) => html`<li>${pill(word, tone)}${content}</li>`;
    const text = (words) => html`<span class="text">${words}</span>`;
    const place = (at) =>
      html`<button class="plain" @click=${() => this.#editor.goTo(at)}>line ${at.line}:${at.column}</button>`;
    const remarks = [
      ...diagnostics.map((each) => remark(each.severity, each.severity, place(each), text(each.message))),
      ...(error && diagnostics.length === 0 ? [remark("error", "error", text(error))] : []),
      ...changes
        .filter(({ state }) => state !== "kept" && state !== "new")
        .map(({ name, detail }) =>
          remark("state", "warning", text(`${name} loses its state${detail && `: ${detail}`}`)),
        ),
    ];
    return remarks.length > 0 ? remarks : remark("ok", "success", text("No problems found."));
  }

  view() {
    const application = this.#application;
    if (this.#name && !application) return missing("application", this.#name);
    if (!this.#isLoaded) return nothing;
    const rename = (event) => this.#edit({ name: event.target.value.trim() });
    return html` <header>
        <h1>${this.#name || "New application"}</h1>
        ${application ? pill(application.state) : html`<input aria-label="Name" placeholder="Name" .value=${this.#draft.name} @input=${rename} />`}
        <span class="grows muted">${application && drafts.has(this.#name) ? "edited, and not deployed" : ""}</span>
        ${application ? this.#controls(application) : nothing}
        ${this.#editor ? html`<button class="primary" @click=${() => this.#deploy()}>Deploy</button>` : nothing}
      </header>
      ${notice(application?.error, "error")}${notice(...this.#outcome)}
      ${
        this.#editor
          ? html`<section class="card workbench fills">
              ${this.#editor.element}
              <footer>
                ${this.#parameters()}
                <ul aria-label="Problems" aria-live="polite">
                  ${this.#remarks()}
                </ul>
              </footer>
            </section>`
          : html`<div class="card">
              ${empty("This application is a file of the server's. Its text may hold passwords, so it is not shown.")}
            </div>`
      }`;
  }

  close() {
    clearTimeout(this.#timer);
    this.#isLoaded = true;
    this.#draft = undefined;
    this.#editor?.close();
  }
}
