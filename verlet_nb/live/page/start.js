// These files run as one script, once for each display of a view. It plays without them too.
const view = this.closest(".vn-view");
if (!view || view.dataset.ready) return;
view.dataset.ready = "yes";
const onVoila = "voila" in document.body.dataset;
const one = selector => view.querySelector(selector);
const all = selector => view.querySelectorAll(selector);
const press = (canvas, key, shiftKey) =>
  canvas?.dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey}));

