/** The controls that every page shares. Each is a native element, for keyboards and readers. */

import { UserError } from "../errors.js";
import { fill, freshId, h, set } from "./dom.js";
import { icon } from "./icons.js";
import { showError } from "./notices.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @typedef {{value: string, label: string, picture?: Node}} Choice */

/** Whether the last single click was on a control that acts once. */
let wasOnce = false;

// The rest of a double click must not act again, nor land on whatever has taken the control's place.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2) wasOnce = false;
    else if (wasOnce) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

/**
 * A listener that acts once for a double click, and not while it is still at work.
 * @param {() => unknown} action
 */
export function once(action) {
  let isAtWork = false;
  return async () => {
    wasOnce = true;
    if (isAtWork) return;
    isAtWork = true;
    try {
      await action();
    } finally {
      isAtWork = false;
    }
  };
}

/**
 * A button. If its action fails, the reason is shown. It acts `once`, unless it `repeats`.
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {Props & {icon?: IconName, kind?: string, repeats?: boolean}} [options] kinds: primary,
 *   quiet, danger
 */
export function button(label, action, { icon: name, kind = "", repeats = false, ...props } = {}) {
  const made = h("button", { type: "button", class: `button ${kind}`, ...props });
  const act = repeats ? action : once(action);
  made.addEventListener("click", async () => {
    try {
      if (made.ariaDisabled !== "true") await act();
    } catch (error) {
      showError(error);
    }
  });
  return relabel(made, label, name);
}

/**
 * The whole number in a box, which has to be within the box's `min` and `max`.
 * @param {HTMLInputElement} input one that `field` has labelled
 */
export function numberIn(input) {
  if (input.value && input.validity.valid) return input.valueAsNumber;
  const label = input.labels?.[0]?.textContent;
  throw new UserError(`${label} must be a whole number from ${input.min} to ${input.max}`);
}

/**
 * @param {HTMLButtonElement} target
 * @param {Child | Child[]} label
 * @param {IconName} [name]
 */
export function relabel(target, label, name) {
  return fill(target, name && icon(name), label && h("span", {}, label));
}

/**
 * Enables or disables a control. Unlike `disabled`, this leaves the keyboard's focus on it.
 * @param {HTMLElement} target
 * @param {unknown} isUsable
 */
export function enable(target, isUsable) {
  set(target, { "aria-disabled": isUsable ? null : true });
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Props} [props]
 */
export function iconButton(name, label, action, props = {}) {
  const named = { "aria-label": label, title: label };
  return button(null, action, { icon: name, kind: "quiet square", ...named, ...props });
}

/**
 * A row of choices, of which one holds.
 * @param {string} label
 * @param {Choice[]} choices
 * @param {string} value
 * @param {(value: string) => unknown} onChange
 */
export function segmented(label, choices, value, onChange) {
  const name = freshId();
  const options = choices.map((choice) => {
    const checked = choice.value === value;
    const onchange = () => onChange(choice.value);
    const input = h("input", { type: "radio", name, value: choice.value, checked, onchange });
    return h("label", {}, input, choice.picture, h("span", {}, choice.label));
  });
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, options);
}

/**
 * A drop-down list. Give it a label with `field`.
 * @param {Choice[]} choices
 * @param {string} value
 * @param {(value: string) => unknown} onChange
 */
export function select(choices, value, onChange) {
  const options = choices.map((choice) => h("option", { value: choice.value }, choice.label));
  const made = h("select", { onchange: () => onChange(made.value) }, options);
  made.value = value;
  return made;
}

/**
 * A labelled slider over a list of stops. `show` moves it from outside, to the nearest stop.
 * @param {string} label
 * @param {number[]} stops
 * @param {number} value
 * @param {(value: number) => string} wording
 * @param {(value: number) => unknown} onChange called when the handle is let go
 */
export function slider(label, stops, value, wording, onChange) {
  const input = h("input", { type: "range", id: freshId(), min: 0, max: stops.length - 1 });
  const reading = h("span", { class: "reading" });
  let isHeld = false;
  /** @param {number} shown */
  const say = (shown) => {
    reading.textContent = wording(shown);
    input.ariaValueText = wording(shown);
  };
  /** @param {number} shown */
  const show = (shown) => {
    if (isHeld) return;
    const gaps = stops.map((stop) => Math.abs(stop - shown));
    input.valueAsNumber = gaps.indexOf(Math.min(...gaps));
    say(shown);
  };
  input.addEventListener("input", () => {
    isHeld = true;
    say(stops[input.valueAsNumber]);
  });
  input.addEventListener("change", () => {
    isHeld = false;
    onChange(stops[input.valueAsNumber]);
  });
  show(value);
  const made = h("div", { class: "slider" }, h("label", { for: input.id }, label), input, reading);
  return Object.assign(made, { input, show });
}

/**
 * A switch.
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} onChange
 */
export function toggle(label, isOn, onChange) {
  const input = h("input", { type: "checkbox", role: "switch", checked: isOn });
  input.addEventListener("change", () => onChange(input.checked));
  return Object.assign(h("label", { class: "toggle" }, input, h("span", {}, label)), { input });
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id ||= freshId();
  const caption = "labels" in control ? h("label", { for: control.id }) : h("span");
  return h("div", { class: "field" }, fill(caption, label), control);
}

/**
 * Panels of which one shows at a time.
 * @param {string} label
 * @param {Record<string, HTMLElement>} panels by their titles
 * @param {(title: string) => void} onChange
 */
export function tabs(label, panels, onChange) {
  const titles = Object.keys(panels);
  const heads = titles.map((title) => {
    const [id, panelId] = [freshId(), freshId()];
    set(panels[title], { id: panelId, role: "tabpanel", "aria-labelledby": id });
    const onclick = () => open(title);
    return h(
      "button",
      { id, type: "button", role: "tab", "aria-controls": panelId, onclick },
      title,
    );
  });
  /** @param {string} chosen */
  const open = (chosen) => {
    titles.forEach((title, index) => {
      set(heads[index], { "aria-selected": title === chosen, tabindex: title === chosen ? 0 : -1 });
      panels[title].hidden = title !== chosen;
    });
    onChange(chosen);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = heads.at(
      (heads.findIndex((head) => head.matches(":focus")) + step) % heads.length,
    );
    next?.focus();
    next?.click();
  };
  const list = h("div", { role: "tablist", "aria-label": label, onkeydown }, heads);
  return Object.assign(h("div", { class: "tabs" }, list, Object.values(panels)), { open });
}
