/** The graph of who stood better after each move. */

import { h, s } from "../ui/dom.js";

/** @import { Note } from "../types.js" */

/**
 * The first side's share is the area under the curve.
 * @param {Note[]} notes
 * @param {number} plies
 * @param {(ply: number) => void} onPick
 */
export function reviewGraph(notes, plies, onPick) {
  /** @param {number} ply */
  const across = (ply) => (100 * ply) / Math.max(1, plies);
  /**
   * @param {number} chance
   * @param {number} side
   */
  const down = (chance, side) => 100 * (side === 0 ? 1 - chance : chance);
  const start = notes.length ? down(notes[0].best_chance, notes[0].side) : 50;
  const heights = notes.map((note) => `${across(note.ply)},${down(note.chance, note.side)}`);
  const points = ["0,100", `0,${start}`, ...heights, "100,100"].join(" ");
  const dots = notes
    .filter((note) => note.verdict)
    .map(({ ply, chance, side, verdict }) => {
      const style = { left: `${across(ply)}%`, top: `${down(chance, side)}%` };
      return h("i", { class: verdict, style });
    });
  const cursor = h("div", { class: "cursor" });
  const element = h(
    "div",
    { class: "graph", role: "img", "aria-label": "Who stood better after each move" },
    s(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      s("polygon", { points }),
      s("path", { d: "M0 50H100" }),
    ),
    cursor,
    dots,
  );
  element.addEventListener("click", (event) => {
    const { left, width } = element.getBoundingClientRect();
    onPick(Math.round(((event.clientX - left) / width) * plies));
  });
  return Object.assign(element, {
    /** @param {number?} ply */
    point(ply) {
      cursor.hidden = ply === null;
      cursor.style.left = `${across(ply ?? 0)}%`;
    },
  });
}
