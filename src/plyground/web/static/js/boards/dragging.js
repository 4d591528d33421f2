/** Lets a piece be dragged from one square to another, as another way to press the two. */

/** @import { Grid } from "./grid.js" */

const LEAST_DRAG_PX = 6;

/**
 * @param {Grid} grid whose cells are marked `movable` where a drag can start
 * @param {(from: string) => void} onLift
 * @param {(to: string) => void} onDrop
 */
export function allowDragging(grid, onLift, onDrop) {
  grid.element.addEventListener("pointerdown", (down) => {
    const cell = cellAt(down);
    if (down.button !== 0 || !cell?.matches(".movable, [data-carried]")) return;
    const from = cell.dataset.square ?? "";
    const piece = grid.pieces.at(grid.indexOf(from));
    const drag = new AbortController();
    const unit = cell.clientWidth / Number(cell.style.getPropertyValue("--width"));
    let isLifted = false;

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!piece || (!isLifted && Math.hypot(right, below) < LEAST_DRAG_PX)) return;
      if (!isLifted) {
        isLifted = true;
        grid.element.setPointerCapture(event.pointerId);
        piece.parentNode?.append(piece);
        onLift(from);
      }
      piece.style.translate = `${right / unit}px ${below / unit}px`;
    };
    /** @param {PointerEvent} event */
    const letGo = (event) => {
      drag.abort();
      piece?.style.removeProperty("translate");
      const to = event.type === "pointerup" && cellAt(event)?.dataset.square;
      if (isLifted && to && to !== from) onDrop(to);
    };
    addEventListener("pointermove", follow, drag);
    addEventListener("pointerup", letGo, drag);
    addEventListener("pointercancel", letGo, drag);
  });
}

/**
 * @param {PointerEvent} event
 * @returns {HTMLElement | null | undefined}
 */
function cellAt({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY)?.closest("[data-square]");
}
