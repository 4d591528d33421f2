/** What can be changed while a game goes on: the AI's think time and pace, and who it is. */

import { HUMAN, strengthChooser } from "../home/strength.js";
import { button, field, slider } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { recall, remember } from "../ui/preferences.js";

/** @import { Table } from "./table.js" */

const THINK_STOPS = [0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 30];
const PACE_STOPS = [0, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10];

/** @param {Table} table */
export function settings(table) {
  /**
   * @param {string} label
   * @param {"think_seconds" | "pace_seconds"} name
   * @param {number[]} stops
   */
  function secondsSlider(label, name, stops) {
    const [least, most] = table.limits[name];
    const allowed = stops.filter((stop) => least <= stop && stop <= most);
    const made = slider(
      label,
      allowed,
      table.game[name],
      (value) => `${value} s`,
      (value) => {
        if (name === "think_seconds") remember(name, value);
        return table.configure({ [name]: value });
      },
    );
    table.onChange(() => made.show(table.game[name]));
    return made;
  }

  const think = secondsSlider("Think time", "think_seconds", THINK_STOPS);
  const pace = secondsSlider("Pace", "pace_seconds", PACE_STOPS);
  const note = h("div", { class: "clock-note" });
  const element = h("div", { class: "settings" }, pace, think, note);

  table.onChange(() => {
    const { seats, can_control } = table.game;
    const machines = seats.filter((seat) => !seat.human);
    const clockless = machines.filter((seat) => !seat.uses_clock);
    element.hidden = !can_control || machines.length === 0;
    pace.hidden = machines.length < seats.length;
    think.input.disabled = clockless.length === machines.length;
    const names = [...new Set(clockless.map((seat) => seat.name))];
    const verb = names.length > 1 ? "ignore" : "ignores";
    refill(
      note,
      names,
      () =>
        names.length > 0 && [
          h("p", { class: "faint" }, `${names.join(" and ")} ${verb} the think time.`),
          button("Use the full engine", () => useFullEngine(table)),
        ],
    );
  });
  return element;
}

/** @param {Table} table */
function useFullEngine(table) {
  const engine = table.details.levels.at(-1)?.player;
  const seats = table.game.seats.map((seat) => (seat.human || seat.uses_clock ? null : engine));
  return table.configure({ seats });
}

/**
 * Asks for the name that the other player and the spectators see.
 * @param {Table} table
 */
export function changeName(table) {
  const props = { type: "text", maxlength: table.limits.name_characters, autofocus: true };
  const input = h("input", { ...props, value: recall("name", "") });
  const apply = async () => {
    await table.configure({ name: input.value.trim() });
    remember("name", input.value.trim());
    close();
  };
  const change = button("Change", apply, { kind: "primary" });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && change.click());
  const { close } = openDialog("Your name", field("Name", input), { buttons: [change] });
}

/**
 * Offers another player for each seat: the person at this screen, or any AI.
 * @param {Table} table
 */
export function changePlayers(table) {
  const { seats, sides } = table.game;
  const hasPerson = seats.some((seat) => seat.human);
  const choosers = seats.map((seat, side) =>
    strengthChooser(sides[side], table.details, seat.player, { hasPerson, canBePerson: true }),
  );
  const apply = async () => {
    const players = choosers.map((chooser) => chooser.player());
    // A person who seats an AI wants its answer.
    await table.configure({
      seats: players,
      paused: table.game.paused && !players.includes(HUMAN),
    });
    close();
  };
  const { close } = openDialog(
    "Players",
    choosers.map((chooser, side) => field(sides[side], chooser)),
    { buttons: [button("Change", apply, { kind: "primary" })] },
  );
}
