import { onKey } from "../input.js";

/** Let the arrow keys move among buttons that stand in rows. Tab stops at them just once. */
export function steerByArrows(buttons, columns, signal) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  for (const [index, each] of buttons.entries()) each.tabIndex = index ? -1 : 0;
  onKey(({ key, target }) => {
    if (!(key in steps)) return false;
    const here = buttons.indexOf(target);
    buttons[here < 0 ? 0 : here + steps[key]]?.focus();
    return true;
  }, signal);
}
