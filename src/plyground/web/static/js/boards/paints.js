/** Adds to the page the gradients that boards.css paints pieces with. */

import { s } from "../ui/dom.js";

const LIT_FROM_ABOVE = { cx: 0.35, cy: 0.15, r: 0.95 };
const GLAZES = {
  red: ["#f4745f", "#dc3f2c", "#b92d1e"],
  yellow: ["#ffe483", "#f8c929", "#e2a810"],
  blue: ["#5ba6f2", "#2276d2", "#175aa8"],
  green: ["#6fd191", "#2fa35c", "#1f8046"],
  neutral: ["#efe0b8", "#d9c086", "#bfa163"],
};

/**
 * @param {Record<string, string | number>} props
 * @param {...[offset: number, colour: string]} stops
 */
function gradient(props, ...stops) {
  const made = stops.map(([offset, colour]) => s("stop", { offset, "stop-color": colour }));
  return s("radialGradient", props, made);
}

document.body.append(
  s(
    "svg",
    { class: "sr-only", "aria-hidden": true },
    gradient(
      { id: "black-paint", ...LIT_FROM_ABOVE },
      [0, "#40434a"],
      [0.6, "#212327"],
      [1, "#151619"],
    ),
    gradient(
      { id: "white-paint", ...LIT_FROM_ABOVE },
      [0, "#fff"],
      [0.55, "#f7f6f1"],
      [1, "#e2dfd5"],
    ),
    ...Object.entries(GLAZES).map(([name, [light, colour, dark]]) =>
      gradient({ id: `${name}-paint`, ...LIT_FROM_ABOVE }, [0, light], [0.55, colour], [1, dark]),
    ),
    gradient({ id: "hollow-paint", cy: 0.62, r: 0.66 }, [0.45, "#0000002b"], [1, "#00000082"]),
    gradient({ id: "shade-paint" }, [0.72, "#00000073"], [1, "#0000"]),
  ),
);
