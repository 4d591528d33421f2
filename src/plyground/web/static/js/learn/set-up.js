/** Sets a position up by hand. Whether it is a legal one is for the rules to say. */

import { request } from "../api.js";
import { EMPTY, inWords, NOBODYS, occupantsOf, token } from "../boards/drawing.js";
import { Grid } from "../boards/grid.js";
import { isAlike } from "../boards/pieces.js";
import { startGame } from "../catalog.js";
import { button, field, numberIn, segmented } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, set } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { GameStore } from "../game/store.js" */
/** @import { Occupant } from "../boards/drawing.js" */

// The brushes that change a count.
/** @type {Record<string, number>} */
const STEPS = { "+1": 1, "−1": -1 };

/** @param {GameStore} store */
export function openSetUp({ game, frame, details }) {
  const { layout, sides } = game;
  let occupants = occupantsOf(layout, { ...frame, throw: null });
  const hasCounts = occupants.some((occupant) => occupant?.count !== undefined);
  const hasPieces = occupants.some((occupant) => occupant?.count === undefined);
  /** @type {Occupant[]} */
  const palette = layout.brushes.length ? layout.brushes : [{ side: 0 }, { side: 1 }];
  let [brush, turn] = [hasPieces ? "0" : "+1", String(frame.turn ?? 0)];
  const hands = frame.hands?.map((value) =>
    h("input", { type: "number", min: 0, max: layout.squares.length, value }),
  );

  const grid = new Grid(layout, (name) => {
    const index = grid.indexOf(name);
    occupants = occupants.with(index, painted(occupants[index]));
    draw();
  });

  /** @param {Occupant?} occupant */
  function painted(occupant) {
    if (occupant?.count !== undefined) {
      return { ...occupant, count: Math.max(0, occupant.count + (STEPS[brush] ?? 0)) };
    }
    if (brush in STEPS) return occupant;
    const chosen = palette[Number(brush)] ?? null;
    return isAlike(occupant, chosen) ? null : chosen;
  }

  function draw() {
    grid.pieces.show(occupants, false);
    layout.squares.forEach((square, index) => {
      const label = `${square.name}, ${inWords(square, occupants[index], sides)}`;
      set(grid.cells[index], { "aria-label": label });
    });
  }

  /** @param {"kind" | "count"} field */
  function byName(field) {
    const entries = layout.squares.map(({ name }, index) => [
      name,
      occupants[index]?.[field] ?? "",
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== ""));
  }

  /** @param {(Occupant | null)[]} all */
  function lay(all) {
    occupants = all;
    hands?.forEach((input, side) => {
      input.value = String(details.frame.hands?.[side]);
    });
    draw();
  }

  async function play() {
    const owners = occupants
      .map((occupant) => (occupant ? (occupant.side ?? NOBODYS) : EMPTY))
      .join("");
    const setting = { owners, kinds: byName("kind"), counts: byName("count"), turn: Number(turn) };
    const { position } = await request("POST", "api/setup", {
      game: game.game,
      ...setting,
      hands: hands?.map(numberIn),
    });
    const seats = game.seats.map((seat) => seat.player);
    await startGame({ game: game.game, position, seats });
  }

  const bySide = () =>
    sides.map((label, side) => ({ value: String(side), label, picture: token(layout, side) }));
  const eraser = { value: EMPTY, label: "Empty", picture: icon("close") };
  const pieces = palette.map((occupant, index) => {
    const label = inWords(layout.squares[0], occupant, sides);
    return { value: String(index), label, picture: token(layout, occupant) };
  });
  const steps = Object.keys(STEPS).map((value) => ({ value, label: value }));
  const choices = [...(hasPieces ? [...pieces, eraser] : []), ...(hasCounts ? steps : [])];
  const brushes = segmented("Place", choices, brush, (value) => {
    brush = value;
  });
  const turns = segmented("To move", bySide(), turn, (value) => {
    turn = value;
  });
  const controls = h(
    "div",
    { class: "stack" },
    field("Place", brushes),
    field("To move", turns),
    hands &&
      h(
        "div",
        { class: "row" },
        hands.map((it, side) => field(`${sides[side]}'s hand`, it)),
      ),
  );
  const buttons = [
    button("Clear", () =>
      lay(occupants.map((it) => (it?.count === undefined ? null : { ...it, count: 0 }))),
    ),
    button("Usual start", () => {
      lay(occupantsOf(layout, details.frame));
      turn = String(details.frame.turn ?? 0);
      turns.querySelectorAll("input")[Number(turn)].checked = true;
    }),
    button("Play", play, { kind: "primary" }),
  ];
  draw();
  const body = [h("div", { class: "stage" }, grid.element), controls];
  openDialog("Set up a position", body, { buttons, kind: "set-up" });
}
