// The student's files, kept in the browser. Work is replaced only by the page that shows it;
// anything else that would replace it first keeps a copy.
import storage, {bytesOf, isNotebook} from "./storage.js";

// What a student wrote. Outputs and empty cells are not work.
export const workOf = notebook => JSON.stringify(notebook.cells
  .map(cell => [cell.cell_type, [cell.source].flat().join("")])
  .filter(([, source]) => source.trim()));

// A notebook remembers the lesson that it began as, by this number in its metadata.
export const ORIGIN = "verlet_nb_origin";
const digest = notebook => [...workOf(notebook)].reduce(
  (sum, letter) => (sum * 257 + letter.codePointAt(0)) % 17592186044399, 0);
const isUntouched = notebook => digest(notebook) === notebook.metadata?.[ORIGIN];

function parsed(path, file) {
  try {
    const text = () => new TextDecoder().decode(bytesOf(file));
    const notebook = file.format === "json" ? file.content : JSON.parse(text());
    workOf(notebook);
    return {...notebook, metadata: {...notebook.metadata}};
  } catch {
    throw new Error(tr("{name} is damaged, or is not a notebook. Nothing was replaced.", {name: path}));
  }
}

export default async library => {
  const {ILocalForage} = await library("@jupyterlite/localforage");
  const {IDefaultDrive} = await library("@jupyterlab/services");
  const {Notification} = await library("@jupyterlab/apputils");
  const {PageConfig, PathExt} = await library("@jupyterlab/coreutils");
  const home = PageConfig.getBaseUrl(), Storage = await storage(library);

  class Drive extends Storage {
    shown = new Map();  // by path: the work that this page's editor last read or saved
    chunks = new Map();  // by path: the part of a large upload that has come so far
    otherTabs = new BroadcastChannel(home);
    onReplaced = () => {};  // gets the path of a notebook that something else has written

    async stored(path) {
      const item = await this.own(path);
      const isWhole = item?.content && isNotebook(path);
      return isWhole ? {...item, format: "json", content: parsed(path, item)} : item;
    }

    // The teacher's present version of a notebook, if there is one within reach.
    async lesson(path) {
      if (!await this.published(path)) return null;
      const stamp = notebook => ({...notebook.metadata, [ORIGIN]: digest(notebook)});
      return this.served(path).then(blob => blob.text()).then(JSON.parse)
        .then(notebook => ({...notebook, metadata: stamp(notebook)})).catch(() => null);
    }

    // The editor asks for JSON. Python and Download get a file's very bytes.
    async get(path, options = {}) {
      if (options.content && options.format === "json" && isNotebook(path)) {
        const model = await super.get(path), mine = (await this.stored(path))?.content;
        const lesson = (!mine || isUntouched(mine)) && await this.lesson(path);
        const content = lesson && !(mine && workOf(mine) === workOf(lesson)) ? lesson : mine;
        if (content) return {...model, format: "json", content};
      }
      return super.get(path, options);
    }

    async save(path, {chunk, ...model} = {}) {
      if (chunk) {
        this.chunks.set(path, (chunk === 1 ? "" : this.chunks.get(path)) + atob(model.content));
        if (chunk !== -1) return {...model, path};
        model.content = btoa(this.chunks.get(path));
        this.chunks.delete(path);
      }
      const write = () => isNotebook(path) && model.content
        ? this.saveNotebook(path, model) : this.saveFile(path, model);
      return navigator.locks ? navigator.locks.request(home + path, write) : write();
    }

    // Only an upload has a name.
    async saveFile(path, model) {
      await this.makeWay(path, model, {byProgram: !model.name});
      return super.save(path, model);
    }

    // A program may overwrite its own results, as on a computer, but not a notebook with work in it.
    async makeWay(path, {content}, {byProgram}) {
      if (byProgram && !isNotebook(path)) return;
      const old = await this.stored(path).catch(() => this.own(path));
      if (!old?.content || old.content === content) return;
      if (!(old.content.cells && isUntouched(old.content))) await this.keep(path, old);
    }

    async saveNotebook(path, model) {
      const content = parsed(path, model), work = workOf(content);
      const byEditor = model.type === "notebook", known = byEditor && this.shown.get(path);
      const old = await this.stored(path).catch(() => null);
      const oldWork = old?.content && workOf(old.content);
      if (oldWork && oldWork !== work && oldWork !== known) {
        if (work === known) return old;  // this page is behind, and has nothing to add
        if (!isUntouched(old.content)) await this.keep(path, old);
      }
      if (!byEditor) content.metadata[ORIGIN] ??= (await this.lesson(path))?.metadata[ORIGIN];
      const saved = await super.save(path, {...model, format: "json", content});
      if (byEditor) this.shown.set(path, work);
      else this.onReplaced(path);
      this.otherTabs.postMessage(path);
      return saved;
    }

    async rename(from, to, {byProgram} = {}) {
      if (from !== to) await this.makeWay(to, {}, {byProgram});
      const renamed = await super.rename(from, to);
      if (this.shown.has(from)) this.shown.set(to, this.shown.get(from));
      else this.onReplaced(to);
      this.otherTabs.postMessage(to);
      return renamed;
    }

    // Save under a free name such as "lesson (older 2).ipynb", and return that.
    async saveBeside(path, word, {format, content}) {
      const ending = PathExt.extname(path), stem = path.slice(0, path.length - ending.length);
      const free = await this.freePath(count => `${stem} (${word}${count ? ` ${count + 1}` : ""})${ending}`);
      return (await super.save(free, {format, content})).path;
    }

    async keep(path, old) {
      const copy = await this.saveBeside(path, "older", old);
      const open = {label: tr("Open it"), callback: () => window.open(addressOf(home, copy))};
      Notification.info(
        tr("The version that was replaced is kept as “{name}”.", {name: PathExt.basename(copy)}),
        {autoClose: false, actions: isNotebook(copy) ? [open] : []});
    }

    // The newest warning takes the place of the last, since a loop may fail a thousand times.
    warn(words) {
      if (this.warning) Notification.dismiss(this.warning);
      this.warning = Notification.error(words, {autoClose: false});
    }
  }

  return {
    id: "verlet-nb:drive", autoStart: true, provides: IDefaultDrive, requires: [ILocalForage],
    // The name is JupyterLite's own, under which students already have their work.
    activate: (_, {localforage}) =>
      new Drive({localforage, storageName: `JupyterLite Storage - ${home}`}),
  };
};

export const addressOf = (home, path) =>
  `${home}notebooks/index.html?path=${encodeURIComponent(path)}`;
