/** The choice of an opening to start a game from. */

import { request } from "../api.js";
import { field, select } from "../ui/controls.js";

/** @import { Details } from "../types.js" */

/** @param {Details} details */
export function openingChooser({ name, openings, players }) {
  const choices = [
    { value: "", label: "None" },
    { value: "balanced", label: "Random and balanced" },
    ...openings.map((each) => ({ value: each, label: each })),
  ];
  const list = select(choices, "", () => {});
  /** @returns {Promise<{moves?: string[]}>} */
  const params = async () => {
    if (!list.value) return {};
    const path = `api/catalog/${encodeURIComponent(name)}/opening`;
    return { moves: (await request("GET", path, { name: list.value })).moves };
  };
  return Object.assign(field("Opening", list), { params, hidden: players < 2 });
}
