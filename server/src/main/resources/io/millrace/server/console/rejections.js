// The latest rejected rows: as a page, and as a card on the pages of streams and queries.

import { call } from "./api.js";
import { count, time } from "./format.js";
import { monitor } from "./monitor.js";
import { card, empty, html, link, nothing, pill } from "./parts.js";

const row = ({ time: when, source, position, query, reason, detail, raw }) =>
  html`<tr>
    <td class="time">${time(when)}</td>
    <td>${pill(reason)}</td>
    <td>
      ${monitor.stream(source) ? html`<a href=${link("streams", source)}>${source}</a>` : source}${position > 0 ? html`<span class="muted">:${position}</span>` : nothing}
      ${query ? html`<div class="muted">in ${query}</div>` : nothing}
    </td>
    <td>
      <div class="text">${detail}</div>
      <code class="text muted">${raw}</code>
    </td>
  </tr>`;

const table = (rejections) =>
  html`<table>
    <thead>
      <tr>
        <th>UTC</th>
        <th>Reason</th>
        <th>From</th>
        <th>Cause and row</th>
      </tr>
    </thead>
    <tbody>
      ${rejections.map(row)}
    </tbody>
  </table>`;

export const rejectionsCard = (rejections) =>
  rejections.length === 0 ? nothing : card("Rejected rows", html`<div class="scrolls">${table(rejections)}</div>`);

export class RejectionsPage {
  #rejections;

  async poll() {
    this.#rejections = await call("GET", "rejections");
  }

  view() {
    if (!this.#rejections) return nothing;
    const [newest] = this.#rejections;
    return html` <header>
        <h1>Rejected rows</h1>
        <span class="muted" ?hidden=${!newest}
          >the latest ${this.#rejections.length} of ${count(newest?.number)} since the server started</span
        >
      </header>
      <section class="card">
        ${newest ? table(this.#rejections) : empty("No row has been rejected since the server started.")}
      </section>`;
  }
}
