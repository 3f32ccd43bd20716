// Tell the kernel whether this display is in sight, and how large its canvases are.
const display = Math.random().toString(36).slice(2);
let inWindow = false;
const isSeen = () => inWindow && !document.hidden;
const isAlive = () => !view.matches(".jupyter-widgets-disconnected");
const tell = sizes => isAlive() && model.send({display, seen: isSeen(), sizes});

function measure() {
  const letter = 1.05 * parseFloat(getComputedStyle(view).fontSize), sizes = {};
  sizes.smallest = Math.min((view.closest(".vn-large") ? 14.2 : 11.5) / letter, 1);
  const [picture, charts] = [one(".vn-model canvas"), one(".vn-charts")];
  if (picture?.clientWidth) sizes.model = picture.clientWidth / letter;
  if (charts?.clientWidth) sizes.charts = [charts.clientWidth / letter, (charts.offsetHeight - 2) / letter];
  const image = picture?.getBoundingClientRect();
  if (image?.width) sizes.pixels = [image.width, image.height].map(side => side * devicePixelRatio);
  return sizes;
}
function report() {
  // Long words in the toolbar give way to their icons, or its second row would push Play out of sight.
  const toolbar = one(".vn-toolbar"), wrapped = () => toolbar?.offsetHeight - toolbar?.firstChild?.offsetHeight || 0;
  toolbar?.classList.remove("vn-tight");
  toolbar?.classList.toggle("vn-tight", wrapped() > 10);
  view.style.setProperty("--vn-wrapped", `${wrapped()}px`);
  tell(isSeen() ? measure() : {});
}
const resized = new ResizeObserver(report);
const scrolled = new IntersectionObserver(entries => {
  inWindow = entries.at(-1).isIntersecting;
  report();
});
scrolled.observe(view);
document.addEventListener("visibilitychange", report);

// A kernel that is busy or gone cannot say so. Its pings stop, and then the page says it.
let lastPing, silentFor = 0;
const watch = setInterval(() => {
  const ping = one(".vn-ping input")?.value;
  silentFor = ping === lastPing && isSeen() ? silentFor + 1 : 0;
  lastPing = ping;
  if (isSeen()) tell({});
  if (silentFor === 0) showSilence("");
  else if (silentFor % 3 === 0) explainSilence();
}, 1000);

function detach() {
  clearInterval(watch);
  inWindow = false;
  tell({});
  for (const observer of [resized, scrolled, noticed, linked]) observer.disconnect();
  document.removeEventListener("visibilitychange", report);
}

async function explainSilence() {
  const own = [...document.scripts].find(script => script.src.startsWith(`${location.origin}/`));
  const options = {method: "HEAD", cache: "no-store"};
  const alive = !own || await fetch(own.src, options).then(reply => reply.status < 500, () => false);
  if (!silentFor || (alive && one(".vn-making"))) return;
  const waiting = onVoila
    ? tr("The simulation is busy, or has stopped. If this lasts, reload the page.")
    : `${tr("Waiting for Python, which is busy or has stopped.")} `
      + tr("If no cell is running, run the cells above, and then this one.");
  showSilence(alive
    ? waiting
    : tr("The server has stopped, or cannot be reached. Start it again, and reload this page."));
}

function showSilence(words) {
  const notices = one(".vn-notices");
  if (words) notices.dataset.silence = words;
  else if (notices) delete notices.dataset.silence;
  for (const bar of all(".vn-transport, .vn-toolbar")) bar.inert = Boolean(words);
}

