// Cytoscape holds a graph, draws its edges, and pans and zooms. The nodes are links on top of its
// canvas, so that the keyboard and screen readers reach them.

import cytoscape from "../webjars/cytoscape/dist/cytoscape.esm.min.mjs";
import { colour, html, nothing, render } from "./parts.js";

const NODE = { width: 236, height: 60 };
const PITCH = { x: 360, y: 80 };
const PADDING = 32;
const MIN_FITTED_ZOOM = 0.7;
/** A stream with more readers than this is level with the first of them, and so stays in view. */
const MAX_NEIGHBOURS = 6;

const box = (className) => Object.assign(document.createElement("div"), { className });

const style = () => [
  { selector: "core", style: { "active-bg-opacity": 0 } },
  { selector: "node", style: { ...NODE, shape: "rectangle", "background-opacity": 0, events: "no" } },
  {
    selector: "edge",
    style: {
      events: "no",
      width: 1.5,
      "curve-style": "round-taxi",
      "taxi-direction": "rightward",
      "taxi-turn": "data(turn)",
      "taxi-radius": 14,
      "edge-distances": "intersection",
      "line-color": colour("edge"),
      "target-arrow-color": colour("edge"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
    },
  },
  {
    selector: "edge[rate > 0]",
    style: {
      width: (edge) => Math.min(4, 1.5 + Math.log10(1 + edge.data("rate")) / 2),
      "line-color": colour("accent"),
      "target-arrow-color": colour("accent"),
      "z-index": 1,
    },
  },
];

export class Graph {
  #canvas = box("canvas");
  #cards = box("nodes");
  #resizes = new ResizeObserver(() => this.fit());
  #cy = cytoscape({
    container: this.#canvas,
    style: style(),
    layout: { name: "preset" },
    minZoom: 0.15,
    maxZoom: 2,
    boxSelectionEnabled: false,
  });
  #shape;

  constructor() {
    this.#canvas.append(this.#cards);
    this.#resizes.observe(this.#canvas);
    this.#cy.on("viewport", () => {
      const { x, y } = this.#cy.pan();
      this.#cards.style.transform = `translate(${x}px, ${y}px) scale(${this.#cy.zoom()})`;
    });
  }

  /** A node is { id, look, address, content }, and an edge { source, target, rate }. */
  show({ nodes, edges }) {
    const shape = JSON.stringify([nodes.map(({ id }) => id), edges.map(({ source, target }) => [source, target])]);
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#layOut(nodes, edges);
    }
    this.#cy.batch(() => edges.forEach(({ rate }, i) => this.#cy.$id(`edge ${i}`).data("rate", rate ?? 0)));
    render(
      nodes.map((node) => this.#card(node)),
      this.#cards,
    );
    return this.#canvas;
  }

  #card({ id, look, address, content }) {
    const { x, y } = this.#cy.$id(id).position();
    const place = `left: ${x}px; top: ${y}px; width: ${NODE.width}px; height: ${NODE.height}px`;
    return html`<a class="node ${look}" href=${address ?? nothing} draggable="false" .style=${place}>${content}</a>`;
  }

  #layOut(nodes, edges) {
    const cy = this.#cy;
    cy.elements().remove();
    cy.add([
      ...nodes.map(({ id }) => ({ data: { id } })),
      ...edges.map(({ source, target }, i) => ({ data: { id: `edge ${i}`, source, target, turn: 60 } })),
    ]);
    arrange(cy);
    this.fit();
  }

  /** Never so small that the names cannot be read: a large graph is shown from its top. */
  fit() {
    const cy = this.#cy.resize().fit(PADDING);
    const fitted = cy.zoom();
    cy.zoom(Math.max(MIN_FITTED_ZOOM, Math.min(1.1, fitted))).center();
    if (fitted < MIN_FITTED_ZOOM) cy.pan("y", PADDING - cy.elements().boundingBox().y1 * cy.zoom());
  }

  zoom(factor) {
    const cy = this.#cy;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  close() {
    this.#resizes.disconnect();
    this.#cy.destroy();
  }
}

/** The nodes by column: each is to the right of all that feed it. */
function columnsOf(nodes) {
  const first = nodes.filter((node) => node.incomers("node").intersection(nodes).empty());
  return first.empty() ? [] : [first, ...columnsOf(nodes.difference(first))];
}

/** Whether an edge that skips a column would reach the node from behind another. */
function isBehindAnother(node) {
  const { x, y } = node.position();
  const from = Math.min(...node.incomers("node").map((input) => input.position("x")));
  const isInTheWay = (other) => other.x > from && other.x < x && Math.abs(other.y - y) < PITCH.y / 2;
  return node
    .cy()
    .nodes()
    .some((other) => isInTheWay(other.position()));
}

/** Puts nodes in the order of their neighbours' mean heights, and as near to those as there is room. */
function stack(column, x, top, neighbours, isPacked = false) {
  const mean = (nodes) => {
    const highest = nodes
      .map((node) => node.position("y"))
      .sort((a, b) => a - b)
      .slice(0, MAX_NEIGHBOURS);
    return highest.reduce((total, y) => total + y) / highest.length;
  };
  const wanted = column.map((node) => ({ node, y: neighbours(node).empty() ? top : mean(neighbours(node)) }));
  let free = top;
  wanted
    .sort((a, b) => a.y - b.y)
    .forEach(({ node, y }, i) => {
      node.position({ x, y: isPacked ? free : Math.max(free, y) });
      while (isBehindAnother(node)) node.shift("y", PITCH.y / 2);
      free = node.position("y") + PITCH.y;
      // Each node's edges turn at a place of their own, so that two nodes' edges do not merge.
      node.outgoers("edge").data("turn", ((PITCH.x - NODE.width) * (i + 1)) / (wanted.length + 1.5));
    });
}

/** Cytoscape's own layouts know no columns. Parts with nothing in common go one below the other. */
function arrange(cy) {
  let top = 0;
  for (const part of cy.elements().components()) {
    const columns = columnsOf(cy.nodes().filter((node) => part.contains(node)));
    const inputs = (node) => node.incomers("node");
    columns.forEach((column, i) => stack(column, i * PITCH.x, top, inputs, i === 1));
    stack(columns[0], 0, top, (node) => node.outgoers("node"));
    top = Math.max(...part.nodes().map((node) => node.position("y"))) + PITCH.y * 1.25;
  }
}
