/** A saved review. `page.py` puts the modules that this imports into the same file. */

import "../web/static/js/theme.js";
import { holding, occupantsOf, tints } from "../web/static/js/boards/drawing.js";
import { Grid } from "../web/static/js/boards/grid.js";
import { reviewGraph } from "../web/static/js/learn/graph.js";
import { byId, fill, h, set } from "../web/static/js/ui/dom.js";
import { counted, marked, numbered, signed } from "../web/static/js/ui/wording.js";

/** @import { Layout, Note, Position, Review } from "../web/static/js/types.js" */
/**
 * @typedef {{path: string[], source: string?, target: string?, victim: string?}} Step
 * @typedef {Position & {played?: Step, best?: Step}} Frame
 *
 * @typedef {object} Facts
 * @property {string} title
 * @property {string | null} opening
 * @property {string[]} sides
 * @property {string[]} players
 * @property {Layout} layout
 * @property {Frame[]} frames
 * @property {Record<number, string>} comments
 */

// The marks of those three squares.
const STEP_MARKS = ["vacated", "last", "taken"];

/** @type {(Review & Facts)[]} */
const games = [...document.querySelectorAll("script.game")].map((it) => JSON.parse(it.textContent));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
let game = games[0];
let ply = 0;
/** @type {Grid} */
let grid;
/** @type {ReturnType<typeof reviewGraph>} */
let graph;

const lastPly = () => game.frames.length - 1;
const lossOf = (/** @type {Note} */ note) => String(Number(note.loss.toFixed(2)));

/** @param {Frame} frame @param {Note} [note] */
function drawBoard(frame, note) {
  if (frame.text !== null) {
    fill(byId("board"), h("pre", { class: "card" }, frame.text));
    return;
  }
  const played = [frame.played?.source, frame.played?.target, frame.played?.victim];
  const better = (note?.best !== note?.move && frame.best?.path) || [];
  const occupants = occupantsOf(grid.layout, frame);
  grid.pieces.show(occupants, false);
  grid.claim(frame.claimed);
  grid.layout.squares.forEach(({ name }, index) => {
    const marks = [STEP_MARKS[played.indexOf(name)], better.includes(name) && "advised"];
    const holds = holding(occupants[index]);
    set(grid.cells[index], { class: marks.filter(Boolean).join(" "), "data-holds": holds });
  });
  grid.element.parentElement?.setAttribute("aria-label", `The board after move ${ply}`);
}

/** @param {Note} note */
function judgement(note) {
  if (note.best === note.move) return note.forced ? "The only move." : "A best move.";
  const cost = `loses ${lossOf(note)} against ${note.best} (${signed(note.best_value)}).`;
  return note.verdict ? `This ${note.verdict} ${cost}` : `It ${cost}`;
}

/** @param {Frame} frame @param {Note} [note] */
function describe({ score: points, hands, dice }, note) {
  const rows = [];
  if (note) {
    const heading = `${ply}. ${game.sides[note.side]} ${marked(note)}  ${signed(note.value)}`;
    const depth = note.exact ? "exact" : `depth ${note.depth}`;
    rows.push(h("div", {}, h("b", { class: note.verdict }, heading), ` (${depth})`));
    rows.push(h("div", {}, judgement(note)));
    rows.push(h("div", { class: "faint" }, `Best line: ${note.line.join(" ")}`));
  } else {
    const start = "The start. The arrow keys step through the game.";
    rows.push(h("b", {}, ply ? `${ply}. Chance` : start));
  }
  if (points) {
    const scores = game.sides.map(
      (side, at) => `${side} ${points[at]}${hands?.[at] ? ` (${hands[at]} in hand)` : ""}`,
    );
    rows.push(h("div", { class: "faint" }, scores.join(", ")));
  }
  if (dice) rows.push(h("div", { class: "faint" }, `Dice: ${dice.join(" ")}`));
  if (game.comments[ply]) rows.push(h("i", {}, game.comments[ply]));
  return rows;
}

/** @param {string} side @param {number} index */
function sideCard(side, index) {
  const accuracy = game.accuracy[index] === null ? "–" : `${game.accuracy[index]}%`;
  const tally = Object.entries(game.verdicts[index]).map(([verdict, count]) =>
    counted(count, verdict).replace(" ", "\u00a0"),
  );
  return h(
    "div",
    { class: "side card" },
    [side, game.players[index]].filter(Boolean).join(": "),
    h("strong", {}, accuracy, h("span", { class: "faint" }, " accuracy")),
    h("div", { class: "faint" }, tally.join(", ")),
  );
}

/** @param {Note} note */
function moveRow(note) {
  const isBest = note.best === note.move;
  const cells = [
    note.ply,
    game.sides[note.side],
    marked(note),
    signed(note.value),
    isBest ? "" : note.best,
    isBest ? "" : lossOf(note),
    note.exact ? "exact" : note.depth,
  ].map((cell) => h("td", {}, cell));
  return h("tr", { id: `ply${note.ply}`, class: note.verdict, onclick: () => go(note.ply) }, cells);
}

/** @param {number} target */
function go(target) {
  ply = Math.max(0, Math.min(target, lastPly()));
  const note = game.moves.find((each) => each.ply === ply);
  drawBoard(game.frames[ply], note);
  fill(byId("remark"), describe(game.frames[ply], note));
  slider.valueAsNumber = ply;
  graph.point(ply);
  document.querySelector("tr.current")?.classList.remove("current");
  const row = document.getElementById(`ply${ply}`);
  row?.classList.add("current");
  byId("scroller").scrollTop = (row?.offsetTop ?? 0) - byId("scroller").clientHeight / 2;
}

/** @param {number} index */
function show(index) {
  game = games[index];
  const { layout } = game;
  grid = new Grid(layout, () => {});
  const style = { "aspect-ratio": `${layout.width} / ${layout.height}` };
  fill(byId("board"), h("div", { role: "img", style }, set(grid.element, { inert: true })));
  graph = reviewGraph(game.moves, lastPly(), go);
  set(graph, { style: tints(layout) });
  fill(byId("graph"), graph);
  const turns = game.moves
    .filter((note) => game.turning_points.includes(note.ply))
    .map((note) =>
      h("button", { class: note.verdict, onclick: () => go(note.ply) }, numbered(note)),
    );
  byId("title").textContent = game.opening ? `${game.title}: ${game.opening}` : game.title;
  slider.max = String(lastPly());
  fill(byId("sides"), game.sides.map(sideCard));
  fill(byId("turns"), turns.length ? "Turning points:" : "No turning point.", turns);
  fill(byId("moves"), game.moves.map(moveRow));
  go(game.turning_points[0] ?? 0);
}

const steps = { first: () => 0, back: () => ply - 1, next: () => ply + 1, last: lastPly };
/** @type {Record<string, () => number>} */
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
for (const [id, target] of Object.entries(steps)) {
  byId(id).addEventListener("click", () => go(target()));
}
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target === chooser || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(keys[event.key]());
});
slider.addEventListener("input", () => go(slider.valueAsNumber));
fill(
  chooser,
  games.map((each, index) => h("option", {}, `${index + 1}. ${each.title}`)),
);
chooser.hidden = games.length < 2;
chooser.addEventListener("change", () => show(chooser.selectedIndex));
show(0);
