/** The choice of algorithm, dealer, board and seed. */

import { field, numberIn, select, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { loadPreference, savePreference } from "../ui/preferences.js";

/** @import { Options, Setup } from "./requests.js" */

const SEEDS = 1e9;

/** @type {Record<string, [name: string, about: string]>} */
const PLAYERS = {
  classic: ["Classic", "Minimax on lines, heights, holes and bumpiness."],
  engine: ["Engine", "The strongest: a network that has learned which stacks are in danger."],
  dellacherie: ["Dellacherie", "Six features, with weights chosen by Pierre Dellacherie."],
  bcts: ["BCTS", "Eight features, tuned by Thiery and Scherrer."],
  dt10: ["DT-10", "Nine features, learned by Gabillon, Ghavamzadeh and Scherrer."],
};
/** @type {Record<string, string>} */
const DEALERS = { uniform: "Random", bag: "Bag of seven", hostile: "Hostile" };
const LOOKAHEADS = [
  { value: "none", label: "No further" },
  { value: "worst", label: "To the worst piece" },
  { value: "expected", label: "To the average piece" },
];

/** @param {string} player */
export function playerName(player) {
  return PLAYERS[player]?.[0] ?? player;
}

export function freshSeed() {
  return Math.floor(Math.random() * SEEDS);
}

/**
 * What was last chosen in this browser, as far as it is still on offer.
 * @param {Options} options
 * @returns {Setup}
 */
export function lastSetup({ sizes, players, dealers }) {
  const last = loadPreference("tetris.terms", /** @type {Partial<Setup>} */ ({}));
  const known = players.find(({ name }) => name === last.player);
  const usual = known ?? players.find(({ name }) => name === "classic") ?? players[0];
  return {
    game: (sizes.find(({ game }) => game === last.game) ?? sizes[0]).game,
    dealer: dealers.find((dealer) => dealer === last.dealer) ?? dealers[0],
    seed: freshSeed(),
    player: usual.name,
    preview: (known && last.preview) ?? usual.preview,
    lookahead: (known && last.lookahead) ?? usual.lookahead,
  };
}

/**
 * The controls, which change `setup` in place. A change of the deal starts another game.
 * @param {Options} options
 * @param {Setup} setup
 * @param {{onPlayer: () => void, onGame: () => void, mayLeave: () => Promise<boolean>}} listeners
 */
export function settings(options, setup, { onPlayer, onGame, mayLeave }) {
  /** @type {(changes: Partial<Setup>, listener: () => void) => void} */
  const change = (changes, listener) => {
    savePreference("tetris.terms", Object.assign(setup, changes));
    show();
    listener();
  };
  /** @param {Partial<Setup>} changes */
  const changeDeal = async (changes) => ((await mayLeave()) ? change(changes, onGame) : show());
  const about = h("p", { class: "faint" });
  const players = options.players.map(({ name }) => ({ value: name, label: playerName(name) }));
  const player = select(players, setup.player, (name) => {
    const usual = options.players.find((each) => each.name === name);
    change({ player: name, preview: usual?.preview, lookahead: usual?.lookahead }, onPlayer);
  });
  const preview = toggle("Sees the next piece", true, (isOn) =>
    change({ preview: Number(isOn) }, onPlayer),
  );
  const lookahead = select(LOOKAHEADS, setup.lookahead, (value) =>
    change({ lookahead: value }, onPlayer),
  );
  const dealers = options.dealers.map((value) => ({ value, label: DEALERS[value] ?? value }));
  const dealer = select(dealers, setup.dealer, (value) => changeDeal({ dealer: value }));
  const sizes = options.sizes.map(({ game, width, height }) => ({
    value: game,
    label: `${width} × ${height}`,
  }));
  const size = select(sizes, setup.game, (game) => changeDeal({ game }));
  const seed = h("input", { type: "number", min: 0, max: SEEDS - 1, required: true });
  seed.addEventListener("change", async () => {
    await changeDeal({ seed: numberIn(seed) });
  });
  const show = () => {
    about.textContent = PLAYERS[setup.player]?.[1] ?? "";
    preview.input.checked = setup.preview > 0;
    lookahead.value = setup.lookahead;
    [dealer.value, size.value, seed.valueAsNumber] = [setup.dealer, setup.game, setup.seed];
  };
  show();
  const fields = [
    h("div", { class: "algorithm" }, field("Algorithm", player), about, preview),
    field("Looks ahead", lookahead),
    h("hr"),
    field("Dealer", dealer),
    h("div", { class: "pair" }, field("Board", size), field("Seed", seed)),
  ];
  return { fields, show };
}
