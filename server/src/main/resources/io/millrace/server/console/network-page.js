// The first page: totals, and the network as a graph.

import { bytes, count, plural, rate, short } from "./format.js";
import { Graph } from "./graph.js";
import { monitor } from "./monitor.js";
import { empty, html, icon, link, nothing, pill, rejectedTile, sparkline, tile } from "./parts.js";
import { isWanted } from "./sidebar.js";

const MAX_DRAWN = 60;

const face = (picture, name, flag, figure, history = []) =>
  html` <span class="badge">${icon(picture)}</span>
    <span class="title"><span class="grows" title=${name}>${name}</span>${flag}</span>
    <span class="figure grows" title=${figure}>${figure}</span>${sparkline(history)}`;

const rejections = ({ rejected }) =>
  rejected > 0 ? html`<span title="Rejected rows">${pill(short(rejected), "error")}</span>` : nothing;

function streamNode(stream) {
  const isStored = stream.kind === "table" || stream.kind === "relation";
  const figure = `${rate(stream.in.rate)} ${stream.from ? `from ${stream.from.connector}` : "in"}`;
  return {
    id: `stream ${stream.name}`,
    look: "stream",
    address: link("streams", stream.name),
    content: face(isStored ? "table" : "stream", stream.name, rejections(stream), figure, stream.in.history),
  };
}

function queryNode(query) {
  const figure = query.state === "running" ? `${rate(query.out.rate)} out` : query.state;
  return {
    id: `query ${query.name}`,
    look: query.state === "running" ? "query" : query.state,
    address: link("queries", query.name),
    content: face("query", query.name, rejections(query), figure, query.out.history),
  };
}

function sinkNode({ name, into }) {
  return {
    id: `sink ${name}`,
    look: "sink",
    content: face("sink", into.connector.toUpperCase(), nothing, into.address),
  };
}

/** The queries, with what they read and write, and some other streams. */
function network(queries) {
  const edges = queries.flatMap((query) => {
    const id = `query ${query.name}`;
    const isRunning = query.state === "running";
    const target = query.feeds ? `stream ${query.feeds}` : query.into && `sink ${query.name}`;
    return [
      ...query.inputs.map((input) => ({
        source: `stream ${input}`,
        target: id,
        rate: isRunning ? monitor.stream(input)?.out.rate : 0,
      })),
      ...(target ? [{ source: id, target, rate: query.out.rate }] : []),
    ];
  });
  const linked = new Set(edges.flatMap(({ source, target }) => [source, target]));
  const isLinked = ({ name }) => linked.has(`stream ${name}`);
  const streams = [
    ...monitor.streams.filter(isLinked),
    ...monitor.streams.filter((stream) => !isLinked(stream) && isWanted(stream)).slice(0, MAX_DRAWN),
  ];
  const nodes = [
    ...streams.map(streamNode),
    ...queries.map(queryNode),
    ...queries.filter((query) => query.into).map(sinkNode),
  ];
  const ids = new Set(nodes.map(({ id }) => id));
  return { nodes, edges: edges.filter(({ source, target }) => ids.has(source) && ids.has(target)) };
}

export class NetworkPage {
  #graph = new Graph();

  view() {
    const { streams, queries, applications, rowsIn, rowsOut } = monitor;
    const wanted = queries.filter(isWanted);
    const failed = queries.filter((query) => query.state === "failed").length;
    const hint = empty(html`<h2>Nothing is deployed</h2>`, html`<a href="#/applications">Write an application</a>`);
    const tool = (picture, label, action) =>
      html`<button aria-label=${label} title=${label} @click=${action}>${icon(picture)}</button>`;
    return html` <header>
        <h1>Network</h1>
        <span class="muted">
          ${plural(applications.length, "application")} · ${plural(streams.length, "stream")} ·
          ${plural(queries.length, "query", "queries")}
        </span>
        ${failed > 0 ? pill(`${failed} failed`, "failed") : nothing}
      </header>
      <dl class="tiles">
        ${tile("Rows in", rate(rowsIn.rate), `${count(monitor.totalIn)} in all`, { history: rowsIn.history })}
        ${tile("Results", rate(rowsOut.rate), `${count(monitor.totalOut)} in all`, { history: rowsOut.history })}
        ${rejectedTile(monitor.total("rejected"), html`<a href="#/rejected">See the latest</a>`)}
        ${tile("State", bytes(monitor.total("stateBytes")), "estimated")}
      </dl>
      <section class="card network fills" aria-label="Graph">
        ${this.#graph.show(network(wanted.slice(0, MAX_DRAWN)))}
        ${streams.length + queries.length === 0 ? hint : nothing}
        <p class="more" ?hidden=${wanted.length <= MAX_DRAWN}>
          ${MAX_DRAWN} of ${count(wanted.length)} queries; filter by name to see others
        </p>
        <div class="tools">
          ${tool("plus", "Zoom in", () => this.#graph.zoom(1.25))}${tool("minus", "Zoom out", () => this.#graph.zoom(0.8))}
          ${tool("fit", "Fit", () => this.#graph.fit())}
        </div>
      </section>`;
  }

  close() {
    this.#graph.close();
  }
}
