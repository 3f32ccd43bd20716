// Jupyter's menus, for a finger.

function onPointerDown(event) {
  const menu = event.target.closest?.(".lm-Menu");
  if (!menu || event.pointerType === "mouse") return;
  // An item becomes the chosen one only when a pointer moves over it, which a tap never does.
  menu.dispatchEvent(new PointerEvent("pointermove", event));
  // The tap's click would land on the dialog that the item opens, and close it.
  event.target.addEventListener("touchend", end => end.cancelable && end.preventDefault(), {once: true});
}

export default () => ({
  id: "verlet-nb:touch", autoStart: true,
  activate: () => addEventListener("pointerdown", onPointerDown, true),
});
