// ipycanvas swallows the wheel, and drops a drag that passes its edge.
view.addEventListener("wheel", e => e.target.tagName === "CANVAS" && e.stopPropagation(), true);
view.addEventListener("pointerdown", e => {
  if (e.target.tagName === "CANVAS") e.target.setPointerCapture(e.pointerId);
});

// It would also swallow Tab and Shift+Enter, so the box around it takes the keys.
const press = (canvas, key, shiftKey) =>
  canvas?.dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey}));
view.addEventListener("keydown", e => {
  if (e.ctrlKey || e.metaKey || e.altKey || (e.shiftKey && e.key === "Enter")) return;
  e.stopPropagation();  // or the notebook's shortcuts would act: "d, d" deletes the cell
  if (!/^(Arrow|Page|Home|End|Enter$|Escape$| $)/.test(e.key)) return;
  if (e.key === "Escape") e.target.closest(".vn-menu")?.firstChild.focus(), closeMenus();
  if (e.target.matches(".vn-screen")) {
    e.preventDefault();
    press(e.target.querySelector("canvas"), e.key, e.shiftKey);
  }
});
view.addEventListener("focusout", e => {
  if (e.target.matches(".vn-screen")) press(e.target.querySelector("canvas"), "Tab");
});

// Typing replaces a slider's number, and does not add to it: at first, and after each Enter.
// It is selected anew as the key goes down, since the kernel's answer undoes a selection.
let fresh = false, entered = false;
const onNumber = (event, handle) =>
  view.addEventListener(event, e => e.target.matches(".vn-number input") && handle(e), true);
onNumber("focusin", e => (fresh = true, entered = false, e.target.select()));
onNumber("mousedown", e => {
  fresh = entered || e.target !== document.activeElement;
  entered = false;
  if (fresh) e.preventDefault(), e.target.focus(), e.target.select();
});
onNumber("keydown", e => {
  if (e.key === "Enter") fresh = entered = true;
  else if (/^(Arrow|Home|End)/.test(e.key)) fresh = entered = false;
  else if (fresh) e.target.select();
});
onNumber("input", () => {
  if (fresh && one(".vn-warning") && !one(".vn-error")) one(".vn-close").click();
  fresh = entered = false;
});

// One notch of the timeline can be less than a frame, so an arrow key moves it by ten.
view.addEventListener("keydown", e => {
  if (!/^Arrow(Left|Right)$/.test(e.key) || e.shiftKey || !e.target.closest(".vn-timeline")) return;
  const again = {key: e.key, keyCode: e.keyCode, shiftKey: true};
  for (let i = 0; i < 9; i++) e.target.dispatchEvent(new KeyboardEvent("keydown", again));
}, true);

// PageUp and PageDown move a slider by a tenth of its length, however fine its steps are.
view.addEventListener("keydown", e => {
  if (!/^Page/.test(e.key) || !e.isTrusted || !e.target.matches(".noUi-handle")) return;
  const slider = e.target.closest(".noUi-target").noUiSlider, {min, max} = slider.options.range;
  const step = slider.options.step || 1, way = e.key === "PageUp" ? 1 : -1;
  const far = Math.max(0, Math.round((max - min) / 10 / step) - 5) * step;  // the key itself adds five
  slider.set(Number(slider.get(true)) + way * far, false);
}, true);

function closeMenus(except) {
  for (const opener of all(".vn-menu > .vn-opener.mod-active")) {
    if (!opener.parentNode.contains(except ?? null)) opener.click();
  }
}
view.addEventListener("pointerdown", e => closeMenus(e.target));

// One click exports: follow the link, but only in the display that asked for it.
// A click that comes while a file is being made waits for its turn.
let asked = false;
const waiting = [];
view.addEventListener("click", e => {
  const button = e.target.closest(".vn-export");
  if (!button) return;
  closeMenus();
  if (asked) e.stopPropagation(), waiting.push(button);
  asked = true;
}, true);
const linked = new MutationObserver(() => {
  if (!asked || one(".vn-making") || !one(".vn-link, .vn-code, .vn-warning")) return;
  asked = false;
  for (const link of all(".vn-link")) link.click();
  waiting.shift()?.click();
});

// An answer to what the reader has just done must not appear below the window's edge.
let actedAt = -Infinity;
for (const event of ["click", "keydown"]) view.addEventListener(event, () => actedAt = performance.now(), true);
const noticed = new ResizeObserver(([{target}]) => {
  if (target.offsetHeight && performance.now() < actedAt + 3000) target.scrollIntoView({block: "nearest"});
});

// The older way to copy also works on a page that is not served by HTTPS.
view.addEventListener("click", e => {
  if (!e.target.matches(".vn-copy")) return;
  getSelection().selectAllChildren(one(".vn-code"));
  if (document.execCommand("copy")) e.target.textContent = "✓";
});

// ipywidgets does not name a slider for screen readers.
const noteOpen = () => all(".vn-opener").forEach(part => part.ariaExpanded = part.matches(".mod-active"));
view.addEventListener("click", () => setTimeout(noteOpen));
function tidy() {
  noteOpen();
  const set = (selector, attributes) => all(selector).forEach(part => Object.assign(part, attributes));
  for (const canvas of all("canvas")) canvas.removeAttribute("tabindex");
  set("img", {alt: ""});
  set(".vn-model .vn-screen", {
    tabIndex: 0, role: "application",
    ariaLabel: tr("Simulation. The arrow keys move the pointer. Space presses and releases."),
  });
  set(".vn-graph", {role: "img", ariaLabel: tr("Graph")});
  set(".vn-bars", {role: "img", ariaLabel: tr("Bars")});
  set(".vn-histogram", {role: "img", ariaLabel: tr("Histogram")});
  set(".vn-messages", {role: "alert"});
  set(".vn-ending", {role: "status"});
  for (const handle of all(".noUi-handle, .ui-slider-handle")) {
    handle.ariaLabel = handle.closest(".widget-slider").firstChild.textContent;
  }
  for (const pane of all(".vn-model, .vn-charts, .vn-stage")) resized.observe(pane);
  for (const notices of all(".vn-notices")) noticed.observe(notices);
  for (const card of all(".vn-messages")) linked.observe(card, {childList: true, subtree: true});
}
for (const delay of [0, 500, 2000]) setTimeout(tidy, delay);
for (const event of ["pointerdown", "focusin"]) view.addEventListener(event, tidy, true);

