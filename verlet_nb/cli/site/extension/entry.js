// A JupyterLab extension with no build step: a "container" that the page asks for its plugins.
(() => {
  const here = document.currentScript.src, load = name => import(new URL(name, here));
  const sheet = Object.assign(document.createElement("link"), {rel: "stylesheet"});
  sheet.href = new URL("style.css", here);
  document.head.append(sheet);

  let shared;
  const library = async name => (await Object.values(shared[name])[0].get())();
  async function plugins() {
    const names = ["drive", "lesson", "python", "pages", "paths", "saving", "touch"];
    const files = await Promise.all(names.map(name => load(`${name}.js`)));
    return (await Promise.all(files.map(file => file.default(library)))).flat();
  }
  (window._JUPYTERLAB ??= {})["verlet-nb"] = {
    init: scope => { shared = scope; },
    get: () => plugins().then(found => () => found),
  };
})();
