// Shift+Enter shows the next cell, which may be long. So a new view brings itself into sight, once.
function reveal() {
  const cell = view.closest(".jp-Notebook .jp-Cell");
  const wasJustRun = cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)");
  const whole = view.closest(".vn-gallery") ?? view;
  if (cell && !onVoila && (wasJustRun || isSeen())) whole.scrollIntoView({block: "nearest"});
}
const revealing = [300, 900, 1800].map(delay => setTimeout(reveal, delay));
for (const event of ["wheel", "pointerdown", "keydown"]) {  // but never under the reader's hand
  const options = {once: true, capture: true, passive: true};
  addEventListener(event, () => revealing.forEach(clearTimeout), options);
}

// Voilà ends a kernel when its page closes, but only if that page has this cookie to send back.
if (onVoila && !/\b_xsrf=/.test(document.cookie)) {
  const token = [...crypto.getRandomValues(new Uint8Array(16))].map(n => (256 + n).toString(16).slice(1));
  document.cookie = `_xsrf=${token.join("")}; path=/; SameSite=Strict`;
}

// Colab gives each output a frame that is only as high as its content, so go by the screen.
if (window.google?.colab) view.style.setProperty("--vn-window", `${screen.availHeight - 150}px`);
