/**
 * @typedef {object} Note
 * @property {number} ply
 * @property {number} side
 * @property {string} move
 * @property {number} value
 * @property {string} best
 * @property {number} best_value
 * @property {string[]} line
 * @property {number} loss
 * @property {boolean} exact
 * @property {number} depth
 * @property {boolean} forced
 * @property {number} chance
 * @property {number} best_chance
 * @property {string | null} verdict
 *
 * @typedef {{text?: string, owners?: string, points?: number[], hands?: number[]}} Frame
 *
 * @typedef {object} Layout
 * @property {string} style
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {[name: string, column: number, row: number][]} squares
 * @property {[string, string][]} links
 * @property {string[]} colours
 *
 * @typedef {object} Game
 * @property {string} title
 * @property {string[]} sides
 * @property {string[]} players
 * @property {(number | null)[]} accuracy
 * @property {Record<string, number>[]} verdicts
 * @property {number[]} turning_points
 * @property {Note[]} moves
 * @property {Layout} layout
 * @property {Record<string, (string | null)[]>} steps each move's source, target and victim
 * @property {Frame[]} frames
 * @property {Record<number, string>} comments
 */

const GRAPH = { width: 600, height: 160 };
const RADIUS = { piece: 0.42, best: 0.33, left: 0.3, played: 0.1, point: 0.09 };
const SHAPES = ["svg", "rect", "circle", "text", "line", "polygon"];
/** @type {Record<string, string>} */
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
/** @type {Record<string, string>} */
const PLURALS = { inaccuracy: "inaccuracies", mistake: "mistakes", blunder: "blunders" };

/** @type {Game[]} */
const games = [...document.querySelectorAll("script.game")].map((it) => JSON.parse(it.textContent));
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const chooser = /** @type {HTMLSelectElement} */ (part("games"));
let game = games[0];
let ply = 0;

/**
 * An element. Strings become text nodes, so no name or comment is ever read as markup.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Element | string)[]} children
 */
function make(tag, attributes, ...children) {
  const made = SHAPES.includes(tag)
    ? document.createElementNS(part("graph").namespaceURI, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number} target @param {Element} element */
function leadingTo(target, element) {
  element.addEventListener("click", () => go(target));
  return element;
}

const rounded = (/** @type {number} */ value) => String(Number(value.toFixed(2)));
const signed = (/** @type {number} */ value) => (value >= 0.005 ? "+" : "") + rounded(value);
const marked = (/** @type {Note} */ note) => note.move + (MARKS[note.verdict ?? ""] ?? "");
const lastPly = () => game.frames.length - 1;
const across = (/** @type {number} */ at) => (GRAPH.width * at) / Math.max(1, lastPly());
/** @param {number} chance @param {number} side */
const down = (chance, side) => GRAPH.height * (side === 0 ? 1 - chance : chance);

/** The squares, or the points and the lines between them. */
function drawGround() {
  const { columns, rows, squares, links } = game.layout;
  if (!links.length) {
    return squares.map(([, x, y]) => make("rect", { x, y, width: 1, height: 1, class: "square" }));
  }
  const centres = Object.fromEntries(squares.map(([name, x, y]) => [name, [x + 0.5, y + 0.5]]));
  return [
    make("rect", { width: columns.length, height: rows.length, class: "square" }),
    ...links.map(([from, to]) => {
      const [[x1, y1], [x2, y2]] = [centres[from], centres[to]];
      return make("line", { x1, y1, x2, y2, class: "link" });
    }),
    ...Object.values(centres).map(([cx, cy]) =>
      make("circle", { cx, cy, r: RADIUS.point, class: "point" }),
    ),
  ];
}

/** @param {Frame} frame @param {Note} [note] */
function drawBoard({ owners, text }, note) {
  if (owners === undefined) return make("pre", {}, text ?? "");
  const { style, columns, rows, squares, colours } = game.layout;
  const [source, target, victim] = note ? game.steps[note.move] : [];
  const better = note && note.best !== note.move ? game.steps[note.best] : [];
  const viewBox = `-0.5 -0.5 ${columns.length + 0.52} ${rows.length + 0.52}`;
  const board = make(
    "svg",
    { viewBox, class: style, role: "img", "aria-label": `The board after move ${ply}` },
    ...columns.map((label, x) => make("text", { x: x + 0.5, y: -0.25 }, label)),
    ...rows.map((label, y) => make("text", { x: -0.25, y: y + 0.5 }, label)),
    ...drawGround(),
  );
  for (const [index, [name, column, row]] of squares.entries()) {
    const [x, y, owner] = [column + 0.5, row + 0.5, Number(owners[index])];
    /** @param {number} r @param {string} kind */
    const disc = (r, kind) => board.append(make("circle", { cx: x, cy: y, r, class: kind }));
    if (owner >= 0 && style !== "marks") disc(RADIUS.piece, colours[owner]);
    else if (owner >= 0) board.append(make("text", { x, y, class: "mark" }, game.sides[owner]));
    if (name === target) disc(RADIUS.played, "played");
    if (name === source || name === victim) disc(RADIUS.left, "left");
    if (better.includes(name)) disc(RADIUS.best, "best");
  }
  return board;
}

/** @param {Note} note */
function judgement(note) {
  if (note.best === note.move) return note.forced ? "The only move." : "A best move.";
  const cost = `loses ${rounded(note.loss)} against ${note.best} (${signed(note.best_value)}).`;
  return note.verdict ? `This ${note.verdict} ${cost}` : `It ${cost}`;
}

/** @param {Frame} frame @param {Note} [note] */
function describe({ points, hands }, note) {
  const rows = [];
  if (note) {
    const heading = `${ply}. ${game.sides[note.side]} ${marked(note)}  ${signed(note.value)}`;
    const depth = note.exact ? "exact" : `depth ${note.depth}`;
    rows.push(make("div", {}, make("b", { class: note.verdict ?? "" }, heading), ` (${depth})`));
    rows.push(make("div", {}, judgement(note)));
    rows.push(make("div", { class: "faint" }, `Best line: ${note.line.join(" ")}`));
  } else {
    const start = "The start. The arrow keys step through the game.";
    rows.push(make("b", {}, ply ? `${ply}. Chance` : start));
  }
  if (points) {
    const scores = game.sides.map(
      (side, at) => `${side} ${points[at]}${hands?.[at] ? ` (${hands[at]} in hand)` : ""}`,
    );
    rows.push(make("div", { class: "faint" }, scores.join(", ")));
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
  const dots = game.moves.flatMap(({ verdict, ply, chance, side }) =>
    verdict
      ? make("circle", { cx: across(ply), cy: down(chance, side), r: 5, class: verdict })
      : [],
  );
  // The area is the first side's share, so it takes that side's colour.
  part("graph").setAttribute("class", `${game.layout.colours[0]}-first`);
  part("graph").replaceChildren(
    make("polygon", { points: points.join(" "), class: "area" }),
    make("line", { x1: 0, x2: width, y1: height / 2, y2: height / 2, class: "level" }),
    make("text", { x: 8, y: 14 }, `${game.sides[0]} leads`),
    make("text", { x: 8, y: height - 14 }, `${game.sides[1]} leads`),
    make("line", { id: "cursor", y1: 0, y2: height, class: "cursor" }),
    ...dots,
  );
}

/** @param {string} side @param {number} index */
function sideCard(side, index) {
  const accuracy = game.accuracy[index] === null ? "–" : `${game.accuracy[index]}%`;
  const tally = Object.entries(game.verdicts[index]).map(
    ([name, count]) => `${count}\u00a0${count === 1 ? name : PLURALS[name]}`,
  );
  return make(
    "div",
    { class: "side" },
    [side, game.players[index]].filter(Boolean).join(": "),
    make("strong", {}, accuracy, make("span", { class: "faint" }, " accuracy")),
    make("div", { class: "faint" }, tally.join(", ")),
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
    isBest ? "" : rounded(note.loss),
    note.exact ? "exact" : note.depth,
  ].map((cell) => make("td", {}, String(cell)));
  const row = make("tr", { id: `ply${note.ply}`, class: note.verdict ?? "" }, ...cells);
  return leadingTo(note.ply, row);
}

/** @param {number} target */
function go(target) {
  ply = Math.max(0, Math.min(target, lastPly()));
  const note = game.moves.find((each) => each.ply === ply);
  part("board").replaceChildren(drawBoard(game.frames[ply], note));
  part("remark").replaceChildren(...describe(game.frames[ply], note));
  slider.valueAsNumber = ply;
  for (const end of ["x1", "x2"]) part("cursor").setAttribute(end, String(across(ply)));
  document.querySelector("tr.current")?.classList.remove("current");
  const row = document.getElementById(`ply${ply}`);
  row?.classList.add("current");
  part("scroller").scrollTop = (row?.offsetTop ?? 0) - part("scroller").clientHeight / 2;
}

/** @param {Note} note */
function turningPoint(note) {
  const button = make("button", { class: note.verdict ?? "" }, `${note.ply}. ${marked(note)}`);
  return leadingTo(note.ply, button);
}

/** @param {number} index */
function show(index) {
  game = games[index];
  const turns = game.moves.filter((note) => game.turning_points.includes(note.ply));
  part("title").textContent = game.title;
  slider.max = String(lastPly());
  part("sides").replaceChildren(...game.sides.map(sideCard));
  part("turns").replaceChildren(
    turns.length ? "Turning points:" : "No turning point.",
    ...turns.map(turningPoint),
  );
  part("moves").replaceChildren(...game.moves.map(moveRow));
  drawGraph();
  go(game.turning_points[0] ?? 0);
}

const steps = { first: () => 0, back: () => ply - 1, next: () => ply + 1, last: lastPly };
/** @type {Record<string, () => number>} */
const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
for (const [id, target] of Object.entries(steps)) {
  part(id).addEventListener("click", () => go(target()));
}
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.target === chooser || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(keys[event.key]());
});
slider.addEventListener("input", () => go(slider.valueAsNumber));
part("graph").addEventListener("click", (event) => {
  const box = part("graph").getBoundingClientRect();
  go(Math.round(((event.clientX - box.left) / box.width) * lastPly()));
});
chooser.append(...games.map((each, index) => make("option", {}, `${index + 1}. ${each.title}`)));
chooser.hidden = games.length < 2;
chooser.addEventListener("change", () => show(chooser.selectedIndex));
show(0);
