// Less than this is a tap with an unsteady finger.
const SLOP_PX = 8;

/**
 * Follow a finger or a mouse that goes down on `target`. `move` and `drop` get the points `from`
 * and `to`, and `end` follows any drag, even a cancelled one. A drag is never also a click.
 */
export function onDrag(target, { move, drop, end }, signal) {
  let from = null;
  let dragged = false;
  const on = (type, listener, where = window) =>
    where.addEventListener(type, listener, { signal, capture: true, passive: false });
  const own = (event) => from?.id === event.pointerId;
  const point = ({ clientX: x, clientY: y, pointerId: id }) => ({ x, y, id });
  const stop = (event) => {
    if (!own(event)) return;
    const start = from;
    from = null;
    if (!dragged) return;
    end();
    if (event.type === "pointerup") drop(start, point(event), event.timeStamp);
  };
  on(
    "pointerdown",
    (event) => {
      if (from || event.button) return;
      [from, dragged] = [point(event), false];
    },
    target,
  );
  on("pointermove", (event) => {
    if (!own(event)) return;
    dragged ||= Math.hypot(event.clientX - from.x, event.clientY - from.y) > SLOP_PX;
    if (dragged) move(from, point(event));
  });
  // Otherwise Chrome takes a quick drag for a fling, and swallows the next tap to stop it.
  on("touchmove", (event) => event.preventDefault(), target);
  on("pointerup", stop);
  on("pointercancel", stop);
  // A key's click has no `detail`.
  on("click", (event) => dragged && event.detail && event.stopPropagation(), target);
}
