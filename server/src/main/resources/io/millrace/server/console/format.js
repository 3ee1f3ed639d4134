// Figures, as people read them.

const MAX_CHARS = 600;

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en");

export const UNKNOWN = "–";

export const count = (n) => whole.format(n);

export const short = (n) => compact.format(n);

export const plural = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;

export function rate(perSecond) {
  if (perSecond === undefined) return UNKNOWN;
  return `${short(perSecond < 10 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond))}/s`;
}

/** In the greatest of the units that fits, which are given from the least. */
function scaled(value, units) {
  const [size, name] = units.findLast(([size]) => value >= size) ?? units[0];
  const amount = value / size;
  return `${amount < 10 ? Number(amount.toFixed(1)) : count(Math.round(amount))} ${name}`;
}

export const bytes = (n) =>
  scaled(n, [
    [1, "B"],
    [2 ** 10, "KiB"],
    [2 ** 20, "MiB"],
    [2 ** 30, "GiB"],
  ]);

export const duration = (seconds) =>
  seconds == null
    ? UNKNOWN
    : scaled(seconds, [
        [0.001, "ms"],
        [1, "s"],
        [60, "min"],
        [3600, "h"],
        [86400, "days"],
      ]);

export const clipped = (text) => (text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text);

/** An ISO time in UTC, to the second, and without its date if that is today. */
export function time(iso) {
  const [day, clock] = iso.split("T");
  return (new Date().toISOString().startsWith(day) ? "" : `${day} `) + clock.slice(0, 8);
}
