// What the console keeps of a query's results, which is bounded however many come.

const MAX_RECENT = 2000;
const MAX_PRESENT = 20000;

/** Keeps a number as it was written wherever a double would change it, as with a BIGINT or a DECIMAL. */
const exact = (_, value, { source } = {}) =>
  typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value;

export const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const numberOf = (value) => (value == null ? NaN : Number(textOf(value)));

export class ResultRows {
  /** The latest rows that were no retraction, oldest first. */
  recent = [];
  /** Whether a changelog has had more rows at once than are kept. */
  isPartial = false;
  #columns;
  #present;

  constructor({ columns, changelog }) {
    this.#columns = columns;
    this.#present = changelog ? new Map() : undefined;
  }

  add(json) {
    const fields = JSON.parse(json, exact);
    const row = { time: fields._time, values: this.#columns.map(({ name }) => fields[name]) };
    const isRetraction = fields._op === "-";
    if (!isRetraction && this.recent.push(row) >= 2 * MAX_RECENT) this.recent.splice(0, MAX_RECENT);
    if (this.#present) this.#change(row, isRetraction);
  }

  #change(row, isRetraction) {
    const key = JSON.stringify(row.values);
    const copies = (this.#present.get(key)?.copies ?? 0) + (isRetraction ? -1 : 1);
    if (copies > 0) this.#present.set(key, { row, copies });
    else this.#present.delete(key);
    if (this.#present.size > MAX_PRESENT) {
      this.#present.delete(this.#present.keys().next().value);
      this.isPartial = true;
    }
  }

  /** A changelog's present rows, or else a stream's latest. */
  get shown() {
    return this.#present
      ? [...this.#present.values()].flatMap(({ row, copies }) => Array(copies).fill(row))
      : this.recent.toReversed();
  }

  /** A line of one column for each value of another, or for all rows if that is -1. */
  lines(column, by) {
    const lines = new Map();
    for (const { time, values } of this.recent.slice(-MAX_RECENT)) {
      const label = by < 0 ? this.#columns[column].name : textOf(values[by]);
      const value = numberOf(values[column]);
      if (time && Number.isFinite(value))
        lines.set(label, (lines.get(label) ?? new Map()).set(Date.parse(time) / 1000, value));
    }
    return [...lines].sort(([a], [b]) => a.localeCompare(b));
  }
}
