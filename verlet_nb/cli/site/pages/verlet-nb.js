// Shows how far the start has come, and opens the gallery on its page.
(async () => {
  const card = document.body.appendChild(document.createElement("div"));
  card.id = "vn-start";
  card.innerHTML = '<span role="status"></span><progress aria-label="Starting"></progress>';
  const [words, bar] = card.children;

  // Python does not say how far it has come, so within a stage the bar only creeps to its end.
  let goal = 0;
  const stage = (text, end) => { words.textContent = text; goal = end; };
  const creep = setInterval(() => bar.value += (goal - bar.value) / 60, 100);
  const late = setTimeout(() => words.append(
    " This is taking long. The network may be slow, or may block Python. Try a reload."), 90000);
  const until = async found => {
    while (!found()) await new Promise(done => setTimeout(done, 50));
    return found();
  };
  const answers = async panel => {
    const kernel = await until(() => panel.sessionContext.session?.kernel);
    await kernel.requestIsComplete({code: ""});
  };

  const opens = new URLSearchParams(location.search).has("path");  // JupyterLite soon removes it
  stage("Loading the page…", 0.3);
  const app = await until(() => window.jupyterapp);
  await app.started;
  stage("Starting Python in your browser…", 0.8);
  if (document.body.dataset.notebook === "repl") {
    addEventListener("hashchange", () => location.reload());
    const panel = await app.commands.execute("console:create", {kernelPreference: {name: "python"}});
    panel.toolbar.dispose();
    await answers(panel);
    // The console would take Enter for its hidden prompt, and no number could be typed.
    panel.console.node.removeEventListener("keydown", panel.console, true);
    stage("Setting up the scene…", 1);
    // The link's settings go to Python as a string, in which only plain letters and signs are left.
    const settings = JSON.stringify(new URLSearchParams(location.hash.slice(1)).toString());
    await panel.console.inject(`from verlet_nb.live.picker import linked\nlinked(${settings})`);
  } else {
    await app.restored;
    const open = () => app.shell.currentWidget?.sessionContext && app.shell.currentWidget;
    if (opens || open()) await answers(await until(open));
  }
  clearInterval(creep);
  clearTimeout(late);
  card.remove();
})();
