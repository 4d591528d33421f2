/** Sets a position up by hand. Whether it is a legal one is for the rules to say. */

import { request } from "../api.js";
import { token } from "../boards/drawing.js";
import { Grid } from "../boards/grid.js";
import { EMPTY } from "../boards/pieces.js";
import { startGame } from "../catalog.js";
import { button, field, numberIn, segmented } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, set } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Table } from "../game/table.js" */

/** @param {Table} table */
export function openSetUp({ game, frame, details }) {
  const { layout, sides } = game;
  const owners = [...frame.owners];
  let [brush, turn] = ["0", String(frame.turn ?? 0)];
  const hands = frame.hands?.map((value) =>
    h("input", { type: "number", min: 0, max: layout.squares.length, value }),
  );

  const grid = new Grid(layout, (name) => {
    const index = grid.indexOf(name);
    owners[index] = owners[index] === brush ? EMPTY : brush;
    draw();
  });

  function draw() {
    grid.pieces.show(owners.join(""), false);
    layout.squares.forEach(({ name }, index) => {
      const label = `${name}, ${sides[Number(owners[index])] ?? "empty"}`;
      set(grid.cells[index], { "aria-label": label });
    });
  }

  /** @param {string} all */
  function lay(all) {
    owners.splice(0, owners.length, ...all);
    hands?.forEach((input, side) => {
      input.value = String(details.frame.hands?.[side]);
    });
    draw();
  }

  async function play() {
    const setting = { owners: owners.join(""), turn: Number(turn) };
    const counts = hands?.map(numberIn);
    const { position } = await request("POST", "api/setup", {
      game: game.game,
      ...setting,
      hands: counts,
    });
    const seats = game.seats.map((seat) => (seat.human ? "human" : seat.player));
    await startGame({ game: game.game, position, seats });
  }

  const bySide = () =>
    sides.map((label, side) => ({ value: String(side), label, picture: token(layout, side) }));
  const eraser = { value: EMPTY, label: "Empty", picture: icon("close") };
  const brushes = segmented("Place", [...bySide(), eraser], brush, (value) => {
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
    button("Clear", () => lay(EMPTY.repeat(owners.length))),
    button("Usual start", () => {
      lay(details.frame.owners);
      turn = String(details.frame.turn ?? 0);
      turns.querySelectorAll("input")[Number(turn)].checked = true;
    }),
    button("Play", play, { kind: "primary" }),
  ];
  draw();
  const body = [h("div", { class: "stage" }, grid.element), controls];
  openDialog("Set up a position", body, { buttons, kind: "set-up" });
}
