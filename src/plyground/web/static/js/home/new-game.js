/** The dialog that starts any game: its board, its players and their colours. */

import { capabilities } from "../api.js";
import { token } from "../boards/drawing.js";
import { catalog, detailsOf, startGame } from "../catalog.js";
import { button, field, numberIn, segmented, select, toggle } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { loadPreference, savePreference } from "../ui/preferences.js";
import { openingChooser } from "./opening.js";
import { ADAPTIVE, strengthChooser } from "./strength.js";

/** @import { Details, Entry, Limits } from "../types.js" */
/** @import { Choice } from "../ui/controls.js" */
/** @typedef {"computer" | "friend" | "together" | "watch"} Mode */
/** @typedef {{fields: HTMLElement[], seats: () => string[], clock?: () => object}} Seating */

/** @type {{value: Mode, label: string}[]} */
const MODES = [
  { value: "computer", label: "Computer" },
  { value: "friend", label: "Friend by link" },
  { value: "together", label: "One screen" },
  { value: "watch", label: "AI v AI" },
];
const OTHER_SIZE = "other size";
const SIZE_PARTS = { Columns: 7, Rows: 7, "In a row": 4 };
const RANDOM = "random";
const MOST_MINUTES = 1440;
const MOST_INCREMENT = 3600;

/** @param {{game?: string, mode?: Mode}} [options] */
export async function openNewGame({ game, mode = "computer" } = {}) {
  const { games, limits } = await catalog();
  const boards = games.filter((entry) => entry.page === "board");
  const chooser = gameChooser(boards, game ?? boards[0].name, () => refresh());
  let details = await detailsOf(chooser.game());
  /** @type {Seating} */
  let seating;
  let opening = openingChooser(details);
  const place = h("div", { class: "stack seating" });
  const modes = MODES.filter(({ value }) => value !== "friend" || capabilities.sharing);
  const switcher = segmented("Players", modes, mode, (value) => {
    mode = /** @type {Mode} */ (value);
    show();
  });
  const modeField = field("Players", switcher);

  function show() {
    modeField.hidden = details.players < 2;
    seating = seatingFor(details.players < 2 ? "together" : mode, details, limits);
    fill(place, seating.fields, opening).dataset.game = details.name;
  }

  async function refresh() {
    const name = chooser.game();
    const found = await detailsOf(name);
    if (name !== chooser.game()) return;
    details = found;
    opening = openingChooser(details);
    show();
  }

  show();
  const begin = async () =>
    startGame({
      game: chooser.game(),
      seats: seating.seats(),
      ...seating.clock?.(),
      ...(await opening.params()),
    });
  const start = button("Start", begin, { kind: "primary" });
  openDialog("New game", [chooser, modeField, place], { buttons: [start] });
}

/**
 * @param {Entry[]} boards
 * @param {string} first
 * @param {() => unknown} onChange
 * @param {Choice[]} [others] choices that are not games, which come first
 */
export function gameChooser(boards, first, onChange, others = []) {
  const sizable = boards.find((entry) => entry.sizes);
  const { prefix = "", most = 0 } = sizable?.sizes ?? {};
  const isListed = [...boards.map(({ name }) => name), ...others.map((it) => it.value)].includes(
    first,
  );
  const given = isListed ? [] : first.slice(prefix.length).split(",");
  const inputs = Object.values(SIZE_PARTS).map((usual, index) =>
    h("input", { type: "number", min: 1, max: most, value: given[index] ?? usual }),
  );
  const labels = Object.keys(SIZE_PARTS);
  const sizes = h(
    "div",
    { class: "row sizes", hidden: isListed },
    inputs.map((input, index) => field(labels[index], input)),
  );
  const choices = boards.map(({ name, title }) => ({ value: name, label: title }));
  if (sizable) {
    const place = boards.findLastIndex(({ family }) => family === sizable.family) + 1;
    choices.splice(place, 0, { value: OTHER_SIZE, label: `${sizable.title} of any size…` });
  }
  const list = select([...others, ...choices], isListed ? first : OTHER_SIZE, () => {
    sizes.hidden = list.value !== OTHER_SIZE;
    return onChange();
  });
  const game = () => (sizes.hidden ? list.value : prefix + inputs.map(numberIn).join(","));
  return Object.assign(h("div", { class: "stack" }, field("Game", list), sizes), { game });
}

/**
 * @param {Mode} mode
 * @param {Details} details
 * @param {Limits} limits
 * @returns {Seating}
 */
function seatingFor(mode, details, limits) {
  if (mode === "together") {
    const seats = () => Array(details.players).fill("human");
    const words = details.players > 1 ? "Two people take turns on this device." : details.rules;
    const clock = details.players > 1 ? clockChooser() : undefined;
    const fields = [h("p", { class: "faint" }, words), ...(clock ? [clock] : [])];
    return { fields, seats, clock: clock?.params };
  }
  if (mode === "watch") {
    const choosers = details.sides.map((side) =>
      strengthChooser(side, details, "", { hasPerson: false }),
    );
    const fields = choosers.map((chooser, side) => field(details.sides[side], chooser));
    return { fields, seats: () => choosers.map((chooser) => chooser.player()) };
  }
  const sides = sideChooser(details);
  if (mode === "friend") {
    const name = h("input", {
      type: "text",
      maxlength: limits.name_characters,
      value: loadPreference("name", ""),
    });
    name.addEventListener("input", () => savePreference("name", name.value.trim()));
    const clock = clockChooser();
    return {
      fields: [field("Your name (optional)", name), sides, clock],
      seats: () => sides.seats("invite"),
      clock: clock.params,
    };
  }
  const opponent = strengthChooser("Opponent", details, loadPreference("opponent", ADAPTIVE), {
    hasPerson: true,
  });
  const seats = () => {
    savePreference("opponent", opponent.player());
    return sides.seats(opponent.player());
  };
  const label = details.trained ? "Opponent (trained)" : "Opponent";
  return { fields: [field(label, opponent), sides], seats };
}

function clockChooser() {
  const minutes = h("input", { type: "number", min: 1, max: MOST_MINUTES, value: 10 });
  const increment = h("input", { type: "number", min: 0, max: MOST_INCREMENT, value: 5 });
  const numbers = h(
    "div",
    { class: "row sizes", hidden: true },
    field("Minutes each", minutes),
    field("Added seconds", increment),
  );
  const switcher = toggle("Play with a clock", false, (isOn) => {
    numbers.hidden = !isOn;
  });
  const params = () =>
    numbers.hidden
      ? {}
      : { clock_seconds: 60 * numberIn(minutes), increment_seconds: numberIn(increment) };
  return Object.assign(h("div", { class: "stack" }, switcher, numbers), { params });
}

/** @param {Details} details */
function sideChooser({ sides, layout }) {
  let chosen = "0";
  const [first, second] = sides.map((label, side) => {
    // An X beside the word "X" would say it twice.
    const words = layout.style === "marks" ? ["First", "Second"][side] : label;
    return { value: String(side), label: words, picture: token(layout, side) };
  });
  const choices = [first, { value: RANDOM, label: "Random" }, second];
  const switcher = segmented("You play", choices, chosen, (value) => {
    chosen = value;
  });
  /** @param {string} other */
  const seats = (other) => {
    const isFirst = chosen === RANDOM ? Math.random() < 0.5 : chosen === "0";
    return isFirst ? ["human", other] : [other, "human"];
  };
  return Object.assign(field("You play", switcher), { seats });
}
