// Runs once for each view on the page. A view plays without it, but is less pleasant.
const view = this.closest(".vn-view");
if (view && !view.dataset.ready) {
  view.dataset.ready = "yes";

  // ipycanvas swallows the wheel, and once it has the focus, Shift+Enter and Tab.
  view.addEventListener("wheel", e => e.target.tagName === "CANVAS" && e.stopPropagation(), true);

  const tidy = () => {
    for (const canvas of view.querySelectorAll("canvas")) {
      canvas.removeAttribute("tabindex");
      canvas.setAttribute("role", "img");
      canvas.setAttribute("aria-label", canvas.closest(".vn-side") ? "Graph" : "Simulation");
    }
    for (const image of view.querySelectorAll("img")) image.alt = "";
    // ipywidgets does not name a slider for screen readers, nor let keys open an accordion.
    for (const part of view.querySelectorAll(".noUi-handle, .widget-readout")) {
      part.setAttribute("aria-label", part.closest(".widget-slider").firstChild.textContent);
    }
    for (const header of view.querySelectorAll(".jupyter-widget-Collapse-header")) {
      header.tabIndex = 0;
      header.setAttribute("role", "button");
      header.onkeydown = e => {
        if (e.key === "Enter" || e.key === " ") e.preventDefault(), header.click();
      };
    }
  };
  for (const delay of [0, 500, 2000]) setTimeout(tidy, delay);
  for (const event of ["pointerdown", "focusin"]) view.addEventListener(event, tidy, true);

  // Keep the notebook's shortcuts off the keys that work a control.
  view.addEventListener("keydown", e => {
    const own = /^(Arrow|Page|Home|End|Enter$| $)/.test(e.key);
    if (own && !(e.shiftKey || e.ctrlKey || e.metaKey || e.altKey)) e.stopPropagation();
  });

  // Tell the kernel whether the view is on screen, through a hidden checkbox.
  new IntersectionObserver(entries => {
    const seen = entries[entries.length - 1].isIntersecting;
    const box = view.querySelector(".vn-seen input");
    if (box && box.checked !== seen) box.click();
  }).observe(view);
}
