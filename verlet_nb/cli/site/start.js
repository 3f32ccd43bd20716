// Stands in for pyodide.mjs in the kernel's worker. It starts Pyodide with start.py, and with the
// bytecode that the site and this browser remember. Python starts without either, but more slowly.
const STORE = "verlet-nb bytecode";
const ROOM = 200e6;  // bytes that must be free, since the student's files come first
const PAUSE = 5000;  // ms between looks for new bytecode

const nothing = () => new Uint8Array();
const bytesOf = async body => new Uint8Array(await new Response(body).arrayBuffer());
const ofSite = async address =>
  bytesOf((await fetch(address)).body.pipeThrough(new DecompressionStream("deflate")));
const ofBrowser = async site => bytesOf((await caches.match(site, {cacheName: STORE})).body);

async function keep(python, site) {
  const {quota, usage} = await navigator.storage.estimate();
  const made = quota - usage > ROOM && python.to_keep();
  if (!made) return;
  const response = new Response(made.toJs());
  made.destroy();
  await (await caches.open(STORE)).put(site, response);
}

export async function loadPyodide({wanted, start, siteURL, bytecodeURL, ...options}) {
  const files = {
    "sitecustomize.py": start,
    "site.bytecode": bytecodeURL ? ofSite(bytecodeURL).catch(nothing) : nothing(),
    "browser.bytecode": ofBrowser(siteURL).catch(nothing),
  };
  const pyodide = await (await import(`${options.indexURL}pyodide.mjs`)).loadPyodide({
    ...options,
    packages: wanted.map(name => name.endsWith(".whl") ? siteURL + name : name),
    env: {...options.env, VERLET_NB_SITE: siteURL},
    async fsInit(FS, {sitePackages}) {
      for (const name in files) FS.writeFile(`${sitePackages}/${name}`, await files[name]);
    },
  });
  const python = pyodide.pyimport("sitecustomize");
  setInterval(() => keep(python, siteURL).catch(nothing), PAUSE);
  return pyodide;
}
