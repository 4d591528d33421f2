/** Chooses an AI: the adaptive opponent, a named level, a rating, or another built-in player. */

import { segmented, select, slider } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";

/** @import { Details } from "../types.js" */

export const ADAPTIVE = "adaptive";
export const HUMAN = "human";

const RATING = "rating:";
const RATING_STEP = 25;
const USUAL_LEVEL = 2;

/**
 * @param {string} label
 * @param {Details} details
 * @param {string} first the player that is chosen at first, if this game has it
 * @param {{hasPerson: boolean, canBePerson?: boolean}} game only a person can be adapted to
 */
export function strengthChooser(label, details, first, { hasPerson, canBePerson = false }) {
  const { levels, more, top_rating, adaptive } = details;
  const stops = Array.from({ length: top_rating / RATING_STEP + 1 }, (_, it) => it * RATING_STEP);
  /** @param {{player: string}[]} players */
  const among = (players) => players.find(({ player }) => player === first)?.player;
  const asked = first.startsWith(RATING) ? Number(first.slice(RATING.length)) : undefined;

  const levelChoices = levels.map(({ player, name, rating }, index) => {
    const rated = rating === null ? "" : ` · ${Math.round(rating)}`;
    return { value: player, label: `${index + 1}. ${name}${rated}` };
  });
  const houseChoices = more.map(({ player, name }) => ({ value: player, label: name }));
  const level = select(levelChoices, among(levels) ?? levels[USUAL_LEVEL].player, () => {});
  const house = select(houseChoices, among(more) ?? more[0]?.player, () => {});
  const rating = slider(
    "Rating",
    stops,
    Math.min(asked ?? adaptive?.rating ?? 0, top_rating),
    String,
    () => {},
  );
  rating.show(stops[rating.input.valueAsNumber]);
  const record = adaptive?.games
    ? `Your rating is ${Math.round(adaptive.rating)}.`
    : "It starts gently.";

  /** @type {Record<string, {control: HTMLElement, player: () => string}>} */
  const kinds = {
    Person: { control: h("p", { class: "faint" }, "Moves on this device."), player: () => HUMAN },
    Adaptive: {
      control: h(
        "p",
        { class: "faint" },
        `Follows your results, to keep the games close. ${record}`,
      ),
      player: () => ADAPTIVE,
    },
    Level: { control: set(level, { "aria-label": `${label}: level` }), player: () => level.value },
    Rating: { control: rating, player: () => RATING + stops[rating.input.valueAsNumber] },
    More: { control: set(house, { "aria-label": `${label}: player` }), player: () => house.value },
  };
  if (!canBePerson) delete kinds.Person;
  if (!hasPerson) delete kinds.Adaptive;
  if (more.length === 0) delete kinds.More;

  const holding = {
    Adaptive: hasPerson && first === ADAPTIVE,
    Level: among(levels),
    More: among(more),
    Rating: asked !== undefined,
  };
  let kind = Object.entries(holding).find(([, holds]) => holds)?.[0] ?? Object.keys(kinds)[0];
  const place = h("div", { class: "choice" }, kinds[kind].control);
  const choices = Object.keys(kinds).map((value) => ({ value, label: value }));
  const switcher = segmented(label, choices, kind, (value) => {
    kind = value;
    fill(place, kinds[kind].control);
  });
  const element = h("div", { class: "strength" }, switcher, place);
  return Object.assign(element, { player: () => kinds[kind].player() });
}
