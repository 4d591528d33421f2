/** What can be changed while a game goes on: the AI's think time and pace, and who it is. */

import { HUMAN, strengthChooser } from "../home/strength.js";
import { button, field, slider } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, refill } from "../ui/dom.js";
import { loadPreference, savePreference } from "../ui/preferences.js";

/** @import { GameStore } from "./store.js" */

const THINK_STOPS = [0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 30];
const PACE_STOPS = [0, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10];

/** @param {GameStore} store */
export function settings(store) {
  /**
   * @param {string} label
   * @param {"think_seconds" | "pace_seconds"} name
   * @param {number[]} stops
   */
  function secondsSlider(label, name, stops) {
    const [least, most] = store.limits[name];
    const allowed = stops.filter((stop) => least <= stop && stop <= most);
    const made = slider(
      label,
      allowed,
      store.game[name],
      (value) => `${value} s`,
      (value) => {
        if (name === "think_seconds") savePreference(name, value);
        return store.configure({ [name]: value });
      },
    );
    store.onChange(() => made.show(store.game[name]));
    return made;
  }

  const think = secondsSlider("Think time", "think_seconds", THINK_STOPS);
  const pace = secondsSlider("Pace", "pace_seconds", PACE_STOPS);
  const note = h("div", { class: "clock-note" });
  const element = h("div", { class: "settings" }, pace, think, note);

  store.onChange(() => {
    const { seats, can_control } = store.game;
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
          button("Use the full engine", () => useFullEngine(store)),
        ],
    );
  });
  return element;
}

/** @param {GameStore} store */
function useFullEngine(store) {
  const engine = store.details.levels.at(-1)?.player;
  const seats = store.game.seats.map((seat) => (seat.human || seat.uses_clock ? null : engine));
  return store.configure({ seats });
}

/**
 * Asks for the name that the other player and the spectators see.
 * @param {GameStore} store
 */
export function changeName(store) {
  const props = { type: "text", maxlength: store.limits.name_characters, autofocus: true };
  const input = h("input", { ...props, value: loadPreference("name", "") });
  const apply = async () => {
    await store.configure({ name: input.value.trim() });
    savePreference("name", input.value.trim());
    close();
  };
  const change = button("Change", apply, { kind: "primary" });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && change.click());
  const { close } = openDialog("Your name", field("Name", input), { buttons: [change] });
}

/**
 * Offers another player for each seat: the person at this screen, or any AI.
 * @param {GameStore} store
 */
export function changePlayers(store) {
  const { seats, sides } = store.game;
  const hasPerson = seats.some((seat) => seat.human);
  const choosers = seats.map((seat, side) =>
    strengthChooser(sides[side], store.details, seat.player, { hasPerson, canBePerson: true }),
  );
  const apply = async () => {
    const players = choosers.map((chooser) => chooser.player());
    // A person who seats an AI wants its answer.
    await store.configure({
      seats: players,
      paused: store.game.paused && !players.includes(HUMAN),
    });
    close();
  };
  const { close } = openDialog(
    "Players",
    choosers.map((chooser, side) => field(sides[side], chooser)),
    { buttons: [button("Change", apply, { kind: "primary" })] },
  );
}
