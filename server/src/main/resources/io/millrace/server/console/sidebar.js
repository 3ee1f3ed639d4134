// The way to every page.

import { count, rate, short } from "./format.js";
import { monitor } from "./monitor.js";
import { html, icon, link, nothing } from "./parts.js";

const MAX_LISTED = 100;

let filter = "";

/** Whether the sidebar's filter, which the graph obeys too, lets this through. */
export const isWanted = ({ name, application }) =>
  [name, application].some((text) => text?.toLowerCase().includes(filter));

export const brand = html`<div class="brand"><img src="console/icon.svg" alt="" />Millrace</div>`;

const entry = (address, mark, text, figure = "") =>
  html`<a href=${address} aria-current=${(location.hash || "#/") === address ? "page" : nothing}>
    ${mark}<span class="grows">${text}</span><small>${figure}</small>
  </a>`;

function section(title, page, all, describe) {
  const wanted = all.filter(isWanted);
  if (wanted.length === 0) return nothing;
  const entries = wanted.slice(0, MAX_LISTED).map((each) => {
    const [tone, figure] = describe(each);
    return entry(link(page, each.name), html`<span class="dot ${tone}"></span>`, each.name, figure);
  });
  const more = wanted.length > MAX_LISTED ? html`<h2>and ${count(wanted.length - MAX_LISTED)} more</h2>` : nothing;
  return html`<section>
    <h2>${title}</h2>
    ${entries}${more}
  </section>`;
}

export function sidebar({ isConnected, redraw, signOut }) {
  const rejected = monitor.total("rejected");
  const setFilter = (event) => {
    filter = event.target.value.trim().toLowerCase();
    redraw();
  };
  return html`<nav class="sidebar">
    ${brand}
    <div>
      ${entry("#/", icon("network"), "Network")}
      ${entry("#/rejected", icon("rejected"), "Rejected rows", rejected > 0 ? short(rejected) : "")}
      ${entry("#/applications", icon("code"), "New application")}
    </div>
    <input type="search" placeholder="Filter by name" aria-label="Filter by name" @input=${setFilter} />
    <div class="names">
      ${section("Applications", "applications", monitor.applications, (each) => [each.state])}
      ${section("Streams", "streams", monitor.streams, (each) => [each.state, rate(each.in.rate)])}
      ${section("Queries", "queries", monitor.queries, (each) => [each.state, each.state === "running" ? rate(each.out.rate) : each.state])}
    </div>
    <footer>
      <span class="dot ${isConnected ? "running" : "failed"}"></span>
      <span class="grows">${isConnected ? "Connected" : "Disconnected"}</span>
      <button class="plain" @click=${signOut}>Sign out</button>
    </footer>
  </nav>`;
}
