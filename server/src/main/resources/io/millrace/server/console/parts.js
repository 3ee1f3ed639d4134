// What several pages are made of. lit-html writes every value as text, never as markup.

import { html, nothing, svg } from "../webjars/lit-html/lit-html.js";
import { count, duration, time } from "./format.js";

export { html, nothing, render } from "../webjars/lit-html/lit-html.js";

const ICONS = {
  network: "M3 9h6v6H3zM15 3h6v6h-6zM15 15h6v6h-6zM9 12h3M15 6h-3v12h3",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  rejected: "M12 4L2.5 20h19zM12 10v4M12 17v.1",
  stream: "M3 8q3-4 6 0t6 0 6 0M3 16q3-4 6 0t6 0 6 0",
  table: "M4 5h16v14H4zM4 10h16M10 5v14",
  query: "M4 5h16l-6 8v5l-4 2v-7z",
  sink: "M14 4h6v16h-6M3 12h12M11 8l4 4-4 4",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
};

export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const link = (page, name) => `#/${page}/${encodeURIComponent(name)}`;

export const pill = (word, tone = word) => html`<span class="pill ${tone}">${word}</span>`;

export const notice = (text, tone = "") => (text ? html`<p class="notice ${tone}" role="status">${text}</p>` : nothing);

export const empty = (...content) => html`<div class="empty">${content}</div>`;

export const card = (title, body, aside = nothing) =>
  html`<section class="card" aria-label=${title}>
    <header>
      <h2 class="grows">${title}</h2>
      ${aside}
    </header>
    ${body}
  </section>`;

/** The value of a CSS variable, for what is drawn on a canvas. */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function sparkline(values) {
  if (values.length < 2) return nothing;
  const top = Math.max(...values) || 1;
  const points = values.map((value, i) => `${i / (values.length - 1)},${1 - value / top}`).join(" ");
  return html`<svg class="spark" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
    ${svg`<polygon points="0,1 ${points} 1,1" /><polyline points=${points} />`}
  </svg>`;
}

export const tile = (label, value, note, { history = [], isBad = false } = {}) =>
  html` <div class="card tile">
    <dt>${label}</dt>
    <dd><b class=${isBad ? "bad" : ""}>${value}</b>${sparkline(history)}<small>${note}</small></dd>
  </div>`;

export const rejectedTile = (rows, note) => tile("Rejected", count(rows), note, { isBad: rows > 0 });

export const lagTile = ({ watermark, watermarkLagSeconds }) =>
  tile("Watermark lag", duration(watermarkLagSeconds), watermark ? `at ${time(watermark)} UTC` : "no watermark");

export const missing = (what, name) => html`<div class="card">${empty(`There is no ${what} named ${name}.`)}</div>`;
