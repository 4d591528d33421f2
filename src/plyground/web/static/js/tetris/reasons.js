/** Why the AI puts a piece where it does: its best candidates, and the terms of the one in view. */

import { fill, h, s, set } from "../ui/dom.js";
import { COLOURS } from "./blocks.js";
import { describeCells } from "./playfield.js";

/** @import { Candidate, Term } from "./requests.js" */

const PICTURE_ROWS = 4;
const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const POINTS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const ODDS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
// Longer odds are given as a power of ten.
const LONGEST_ODDS = 1e6;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// A line that is sure to lose has a risk this near to 1.
const CERTAIN = 0.9999;

export class Reasons {
  #body = h("div", { class: "stack" });
  element = h(
    "section",
    { class: "card reasons", "aria-label": "Reasons" },
    h("h2", {}, "Why there?"),
    this.#body,
  );

  /** @param {string} text in place of any reasons */
  say(text) {
    if (this.#body.textContent !== text) fill(this.#body, h("p", { class: "faint" }, text));
  }

  /**
   * @param {Candidate[]} candidates the chosen one first
   * @param {{piece: string, width: number}} setting
   * @param {(candidate: Candidate) => void} onView
   */
  show(candidates, { piece, width }, onView) {
    const terms = h("div");
    /** @param {number} chosen */
    const view = (chosen) => {
      for (const [index, row] of rows.entries()) set(row, { "aria-pressed": index === chosen });
      fill(terms, breakdown(candidates[chosen]));
      onView(candidates[chosen]);
    };
    const rows = candidates.map((candidate, index) =>
      h(
        "button",
        { type: "button", class: "candidate", onclick: () => view(index) },
        picture(candidate, piece, width),
        h("span", { class: "grow" }, candidate.move, index === 0 && h("em", {}, "chosen")),
        h("span", { class: "sr-only" }, describeCells(candidate.cells)),
        h("span", { class: "worth" }, valueText(candidate)),
      ),
    );
    fill(this.#body, h("div", { class: "candidates" }, rows), terms);
    view(0);
  }
}

/**
 * The piece's turn and column, in small.
 * @param {Candidate} candidate
 * @param {string} piece
 * @param {number} width
 */
function picture({ cells }, piece, width) {
  const bottom = Math.min(...cells.map(([, y]) => y));
  const box = {
    viewBox: `0 0 ${width} ${PICTURE_ROWS}`,
    fill: COLOURS[piece],
    "aria-hidden": true,
  };
  const square = { width: 0.9, height: 0.9, rx: 0.15 };
  const squares = cells.map(([x, y]) =>
    s("rect", { x, y: PICTURE_ROWS - 1 - y + bottom, ...square }),
  );
  return s("svg", box, squares);
}

/** @param {Candidate} candidate */
function valueText({ score, risk }) {
  if (score !== null) return signed(POINTS, score);
  if (risk === null || risk > CERTAIN) return "loses";
  return risk ? `1 in ${odds(1 / risk)}` : "safe";
}

/**
 * Such as "12,300" or "2.6 × 10¹⁵".
 * @param {number} number
 */
function odds(number) {
  if (number < LONGEST_ODDS) return ODDS.format(number);
  const [digits, power] = number.toExponential(1).split("e+");
  return `${digits} × 10${[...power].map((digit) => SUPERSCRIPTS[Number(digit)]).join("")}`;
}

/**
 * @param {Intl.NumberFormat} format
 * @param {number | null} value
 */
function signed(format, value) {
  return value === null ? "" : format.format(value + 0).replace("-", "−");
}

/** @param {Candidate} candidate */
function breakdown(candidate) {
  const isWeighed = candidate.risk === null;
  const headings = ["Feature", "Amount", ...(isWeighed ? ["Weight", "Points"] : [])];
  /** @param {Term} term */
  const row = ({ name, amount, weight, points }) => {
    const figures = [signed(NUMBER, amount), signed(NUMBER, weight), signed(POINTS, points)];
    const cells = figures.slice(amount === null ? -1 : 0, headings.length - 1);
    const head = h("th", { scope: "row", colspan: headings.length - cells.length }, name);
    return h(
      "tr",
      {},
      head,
      cells.map((figure) => h("td", {}, figure)),
    );
  };
  const total = h(
    "th",
    { scope: "row", colspan: headings.length - 1 },
    isWeighed ? "Score" : "Risk",
  );
  const notes = [
    candidate.next_cells.length > 0 &&
      "The features are taken once the next piece lies where it is dashed.",
    isWeighed
      ? "The highest score wins."
      : "A network judges the whole stack by its risk of ending the game soon. The least risk wins.",
  ];
  return [
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h("tbody", {}, candidate.terms.map(row)),
      h("tfoot", {}, h("tr", {}, total, h("td", {}, valueText(candidate)))),
    ),
    h("p", { class: "faint" }, notes.filter(Boolean).join(" ")),
  ];
}
