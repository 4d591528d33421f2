/** Numbers and moves as people write them. */

/** @type {Record<string, string>} */
const VERDICT_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  const word = count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`;
  return `${count.toLocaleString("en")} ${word}`;
}

/** @param {number} value */
export function signed(value) {
  const digits = { maximumFractionDigits: 2 };
  return value.toLocaleString("en", { ...digits, signDisplay: "exceptZero" }).replace("-", "−");
}

/** @param {number} value */
export function compact(value) {
  return value.toLocaleString("en", { notation: "compact" });
}

/** @param {{move: string, verdict: string?}} note */
export function marked({ move, verdict }) {
  return move + (VERDICT_MARKS[verdict ?? ""] ?? "");
}

/** @param {{ply: number, move: string, verdict: string?}} note */
export function numbered(note) {
  return `${note.ply}. ${marked(note)}`;
}

/** @param {number} moment in seconds since 1970 */
export function ago(moment) {
  const passed = Date.now() / 1000 - moment;
  const [unit, size] = SECONDS_IN.find(([, size]) => passed >= size) ?? [];
  if (!unit || !size) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(passed / size), unit);
}
