/** Line icons on a grid of 24. */

import { s } from "./dom.js";

const RING = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0";

const PATHS = {
  first: "M6 5v14M18 6l-7 6 7 6",
  back: "M15 6l-7 6 7 6",
  next: "M9 6l7 6-7 6",
  last: "M18 5v14M6 6l7 6-7 6",
  down: "M6 9l6 7 6-7",
  play: "M7 4.5v15L19.5 12z",
  pause: "M8 5v14M16 5v14",
  step: "M5 5v14l10-7zM19 5v14",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  reset: "M4 4v5h5M4.5 9A8 8 0 1 1 4.3 14",
  rotate: "M4 11h9v9H4zM11 5h3a6 6 0 0 1 6 6v2M13.5 2.5 11 5l2.5 2.5",
  hint: "M10 21h4M9 17v-1.5c0-2-3-3-3-6.5a6 6 0 0 1 12 0c0 3.5-3 4.5-3 6.5V17z",
  flag: "M5 21V4M5 4.5c5-3 8 3 14 0v10c-6 3-9-3-14 0",
  equal: "M5 9h14M5 15h14",
  save: "M12 3v12M7 10.5l5 5 5-5M4 17v3h16v-3",
  load: "M3 19V5h6l2 2.5h8V11M3 19l3-8h16l-3 8z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  tree: "M10 3h4v4h-4zM3 17h4v4H3zM10 17h4v4h-4zM17 17h4v4h-4zM12 7v10M5 17v-5h14v5",
  chart: "M3 4v16h18M7 15l4-5 3 3 6-7",
  book: "M12 6c-2-1.5-5-2-9-1.5v14c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5v-14c-4-.5-7 0-9 1.5v14",
  sliders:
    "M4 7h8M17 7h3M4 17h3M12 17h8M12 7a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M7 17a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 20.5c1-7 14-7 15 0",
  people:
    "M5.5 8.5a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2.5 20c1-6.5 12-6.5 13 0M16 5a3.5 3.5 0 0 1 0 7M18 15.5c2 .7 3.2 2.2 3.5 4.5",
  chip: "M6 6h12v12H6zM10.5 10.5h3v3h-3zM9.5 3v3M14.5 3v3M9.5 18v3M14.5 18v3M3 9.5h3M3 14.5h3M18 9.5h3M18 14.5h3",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  sun: "M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7.5 7.5 0 0 0 20 14.5",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2.9-1.2 1.8M12 16.8v.2`,
  warning: `${RING}M12 7.5V13M12 16.3v.2`,
  check: "M5 12.5l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const props = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return s("svg", props, s("path", { d: PATHS[name] }));
}
