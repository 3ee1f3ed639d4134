// The server's latest status, and the rates that follow from one reading to the next.

import { call } from "./api.js";

const HISTORY = 120;
/** A rate is the mean over so many gaps between readings. */
const SMOOTHING = 3;
const MIN_GAP_SECONDS = 0.5;

/** The recent readings of one counter. */
class Meter {
  #readings = [];
  /** Rows a second, by the time of the reading in seconds since 1970. */
  rates = new Map();

  add(seconds, total) {
    if (total < this.#readings.at(-1)?.total) this.#readings = [];
    if (seconds - this.#readings.at(-1)?.seconds < MIN_GAP_SECONDS) return;
    const [first] = this.#readings;
    if (first) this.rates.set(seconds, (total - first.total) / (seconds - first.seconds));
    if (this.rates.size > HISTORY) this.rates.delete(this.rates.keys().next().value);
    this.#readings = [...this.#readings, { seconds, total }].slice(-SMOOTHING);
  }

  get history() {
    return [...this.rates.values()].slice(-30);
  }

  get rate() {
    return this.history.at(-1);
  }
}

export const sum = (items, figure) => items.reduce((total, item) => total + (figure(item) ?? 0), 0);

class Monitor {
  streams = [];
  queries = [];
  applications = [];
  rowsIn = new Meter();
  rowsOut = new Meter();

  /** Gives each stream and query the meters `in` and `out`. */
  async poll() {
    const [{ streams, queries }, applications] = await Promise.all([
      call("GET", "status"),
      call("GET", "applications"),
    ]);
    const now = Date.now() / 1000;
    const metered = (fresh, earlier) => {
      const known = new Map(earlier.map((each) => [each.name, each]));
      return fresh.map((each) => {
        const { in: taken = new Meter(), out = new Meter() } = known.get(each.name) ?? {};
        taken.add(now, each.rowsIn);
        out.add(now, each.rowsOut);
        return { ...each, in: taken, out };
      });
    };
    this.streams = metered(streams, this.streams);
    this.queries = metered(queries, this.queries);
    this.applications = applications;
    this.rowsIn.add(now, this.totalIn);
    this.rowsOut.add(now, this.totalOut);
  }

  get totalIn() {
    return sum(this.streams, (stream) => (stream.kind === "derived" ? 0 : stream.rowsIn));
  }

  get totalOut() {
    return sum(this.queries, (query) => (query.feeds ? 0 : query.rowsOut));
  }

  /** A figure that streams and queries both have, over all of them. */
  total(figure) {
    return sum([...this.streams, ...this.queries], (each) => each[figure]);
  }

  stream(name) {
    return this.streams.find((stream) => stream.name === name);
  }

  query(name) {
    return this.queries.find((query) => query.name === name);
  }
}

export const monitor = new Monitor();
