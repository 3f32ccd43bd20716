// These files are the body of attach(view, model), which widget.js calls for each display of a view.
// A view plays without them too.
view.dataset.ready = "yes";
const onVoila = "voila" in document.body.dataset;
const one = selector => view.querySelector(selector);
const all = selector => view.querySelectorAll(selector);
const tr = words => words;  // Python has already put the translation in each call
view.style.setProperty("--vn-stopped", JSON.stringify(tr("Stopped")));
view.style.setProperty("--vn-keys", JSON.stringify(
  tr("The arrow keys move the pointer, slowly with Shift. Space presses and releases.")));

