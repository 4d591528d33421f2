"use strict";

const GRAPH = { width: 600, height: 160 };
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

const games = [...document.querySelectorAll("script.game")].map((it) => JSON.parse(it.textContent));
const part = (id) => document.getElementById(id);
let game;
let ply = 0;

/** An element. Strings become text nodes, so no name or comment is ever read as markup. */
function make(tag, attributes, ...children) {
  const isShape = ["svg", "rect", "circle", "text", "line", "polygon"].includes(tag);
  const made = isShape
    ? document.createElementNS(part("graph").namespaceURI, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function leadingTo(target, element) {
  element.addEventListener("click", () => go(target));
  return element;
}

const rounded = (value) => String(Number(value.toFixed(2)));
const signed = (value) => (value >= 0.005 ? "+" : "") + rounded(value);
const marked = (note) => note.move + (MARKS[note.verdict] ?? "");
const lastPly = () => game.frames.length - 1;
const across = (at) => (GRAPH.width * at) / Math.max(1, lastPly());
const down = (chance, side) => GRAPH.height * (side === 0 ? 1 - chance : chance);

function drawBoard(frame, note) {
  if (!game.grid) return make("pre", {}, frame.text);
  const { names, rows, columns } = game.grid;
  const viewBox = `-0.5 -0.5 ${columns.length + 0.52} ${rows.length + 0.52}`;
  const board = make("svg", { viewBox, role: "img", "aria-label": `The board after move ${ply}` });
  columns.forEach((label, x) => board.append(make("text", { x: x + 0.5, y: -0.25 }, label)));
  rows.forEach((label, y) => board.append(make("text", { x: -0.25, y: y + 0.5 }, label)));
  names.forEach((name, index) => {
    const [x, y] = [index % columns.length, Math.floor(index / columns.length)];
    const disc = (r, kind) => make("circle", { cx: x + 0.5, cy: y + 0.5, r, class: kind });
    board.append(make("rect", { x, y, width: 1, height: 1, class: "square" }));
    if (frame.owners[index] !== ".") board.append(disc(0.42, `owner${frame.owners[index]}`));
    if (name === note?.move) board.append(disc(0.1, "played"));
    else if (name === note?.best) board.append(disc(0.33, "best"));
  });
  return board;
}

function describe(frame, note) {
  const rows = [];
  if (note) {
    const heading = `${ply}. ${game.sides[note.side]} ${marked(note)}  ${signed(note.value)}`;
    const depth = note.exact ? "exact" : `depth ${note.depth}`;
    const cost = `${note.verdict ? `${note.verdict}: it` : "It"} loses ${rounded(note.loss)}`;
    const better = `${cost[0].toUpperCase()}${cost.slice(1)} against ${note.best} (${signed(note.best_value)}).`;
    const praise = note.forced ? "The only move." : "A best move.";
    rows.push(make("div", {}, make("b", { class: note.verdict ?? "" }, heading), ` (${depth})`));
    rows.push(make("div", {}, note.best === note.move ? praise : better));
    rows.push(make("div", { class: "faint" }, `Best line: ${note.line.join(" ")}`));
  } else {
    rows.push(make("b", {}, ply ? `${ply}. Chance` : "The start. The arrow keys step through the game."));
  }
  if (frame.points) {
    const score = game.sides.map((side, index) => `${side} ${frame.points[index]}`).join(", ");
    rows.push(make("div", { class: "faint" }, score));
  }
  if (game.comments[ply]) rows.push(make("i", {}, game.comments[ply]));
  return rows;
}

function drawGraph() {
  const { width, height } = GRAPH;
  const first = game.moves[0];
  const points = [
    [0, height],
    [0, first ? down(first.best_chance, first.side) : height / 2],
    ...game.moves.map((note) => [across(note.ply), down(note.chance, note.side)]),
    [width, height],
  ];
  const dots = game.moves
    .filter((note) => note.verdict)
    .map((note) => {
      const [cx, cy] = [across(note.ply), down(note.chance, note.side)];
      return make("circle", { cx, cy, r: 5, class: note.verdict });
    });
  part("graph").replaceChildren(
    make("polygon", { points: points.join(" "), class: "area" }),
    make("line", { x1: 0, x2: width, y1: height / 2, y2: height / 2, class: "level" }),
    make("text", { x: 8, y: 14 }, `${game.sides[0]} leads`),
    make("text", { x: 8, y: height - 14 }, `${game.sides[1]} leads`),
    make("line", { id: "cursor", y1: 0, y2: height, class: "cursor" }),
    ...dots,
  );
}

function sideCard(side, index) {
  const accuracy = game.accuracy[index];
  const tally = Object.entries(game.verdicts[index]).map(
    ([name, count]) => `${count}\u00a0${count === 1 ? name : PLURALS[name]}`,
  );
  return make(
    "div",
    { class: "side" },
    [side, game.players[index]].filter(Boolean).join(": "),
    make("strong", {}, accuracy === null ? "–" : `${accuracy}%`, make("span", { class: "faint" }, " accuracy")),
    make("div", { class: "faint" }, tally.join(", ")),
  );
}

function moveRow(note) {
  const isBest = note.best === note.move;
  const cells = [
    note.ply,
    game.sides[note.side],
    marked(note),
    signed(note.value),
    isBest ? "" : note.best,
    isBest ? "" : rounded(note.loss),
    note.exact ? "exact" : note.depth,
  ].map((cell) => make("td", {}, String(cell)));
  return leadingTo(note.ply, make("tr", { id: `ply${note.ply}`, class: note.verdict ?? "" }, ...cells));
}

function go(target) {
  ply = Math.max(0, Math.min(target, lastPly()));
  const note = game.moves.find((each) => each.ply === ply);
  part("board").replaceChildren(drawBoard(game.frames[ply], note));
  part("remark").replaceChildren(...describe(game.frames[ply], note));
  part("slider").value = ply;
  for (const end of ["x1", "x2"]) part("cursor").setAttribute(end, across(ply));
  document.querySelector("tr.current")?.classList.remove("current");
  const row = part(`ply${ply}`);
  row?.classList.add("current");
  part("scroller").scrollTop = (row?.offsetTop ?? 0) - part("scroller").clientHeight / 2;
}

function show(index) {
  game = games[index];
  const turns = game.moves
    .filter((note) => game.turning_points.includes(note.ply))
    .map((note) => leadingTo(note.ply, make("button", { class: note.verdict }, `${note.ply}. ${marked(note)}`)));
  part("title").textContent = game.title;
  part("slider").max = lastPly();
  part("sides").replaceChildren(...game.sides.map(sideCard));
  part("turns").replaceChildren(turns.length ? "Turning points:" : "No turning point.", ...turns);
  part("moves").replaceChildren(...game.moves.map(moveRow));
  drawGraph();
  go(game.turning_points[0] ?? 0);
}

const steps = { first: () => 0, back: () => ply - 1, next: () => ply + 1, last: lastPly };
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
for (const [id, target] of Object.entries(steps)) part(id).addEventListener("click", () => go(target()));
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target === part("games") || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(keys[event.key]());
});
part("slider").addEventListener("input", () => go(Number(part("slider").value)));
part("graph").addEventListener("click", (event) => {
  const box = part("graph").getBoundingClientRect();
  go(Math.round(((event.clientX - box.left) / box.width) * lastPly()));
});
part("games").append(...games.map((each, index) => make("option", {}, `${index + 1}. ${each.title}`)));
part("games").hidden = games.length < 2;
part("games").addEventListener("change", () => show(part("games").selectedIndex));
show(0);
