// The browser's storage, laid over the teacher's files. Here a path is exactly what a person typed.
// JupyterLite's own drive takes it for an address, so that "%", "#" and "?" lead to other files.

export const isNotebook = path => /\.ipynb$/i.test(path);
export const asBase64 = blob => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), {onerror: () => reject(reader.error)});
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.readAsDataURL(blob);
});
export const bytesOf = ({format, content}) =>
  format === "base64" ? Uint8Array.from(atob(content), letter => letter.charCodeAt(0))
    : new TextEncoder().encode(format === "json" && content ? JSON.stringify(content, null, 1) : content);

const READERS = {
  base64: asBase64, text: blob => blob.text(), json: blob => blob.text().then(JSON.parse),
};
const BLANKS = {
  directory: ["Untitled Folder", ""],
  notebook: ["Untitled", ".ipynb", {format: "json", content: {cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5}}],
};
const nameOf = path => path.slice(path.lastIndexOf("/") + 1);
const folderOf = path => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const escaped = path => path.replaceAll("%", "%25");  // for a method that will decode it
// `errno` is what Python is told.
const failure = (errno, words) => Object.assign(new Error(words), {errno});

export default async library => {
  const {BrowserStorageDrive} = await library("@jupyterlite/services");
  const {PageConfig, PathExt} = await library("@jupyterlab/coreutils");
  const EVER = new Date(0).toISOString();
  const TOP = {name: "", path: "", type: "directory", writable: true, created: EVER, last_modified: EVER};

  const address = (...paths) => PageConfig.getBaseUrl()
    + paths.join("/").split("/").filter(Boolean).map(encodeURIComponent).join("/");
  // Ask the host each time, or the browser's cache would hide a teacher's correction.
  const ask = (...paths) => fetch(address(...paths), {cache: "no-cache"});

  const absent = name => Object.assign(
    failure("ENOENT", tr("There is no file or folder “{name}”.", {name})), {response: {status: 404}});
  const unlessFull = (name, writing) => writing.catch(error => {
    if (error?.name !== "QuotaExceededError") throw error;
    throw failure("ENOSPC", tr("There is no room for “{name}”: this browser's storage is full.", {name}));
  });

  return class extends BrowserStorageDrive {
    listings = new Map();  // by folder: the teacher's files

    async listed(folder) {
      if (folder && !await this.published(folder)) return [];
      if (!this.listings.has(folder)) {
        const listing = ask("api/contents", folder, "all.json").then(reply => reply.json());
        this.listings.set(folder, listing.then(({content}) => content, () => []));
      }
      return this.listings.get(folder);
    }

    async published(path) {
      return (await this.listed(folderOf(path))).find(({name}) => name === nameOf(path));
    }

    async served(path) {
      const reply = await ask("files", path).catch(() => null);
      if (reply?.ok) return reply.blob();
      throw new Error(tr("{name} could not be downloaded. Reload the page.", {name: path}));
    }

    // An item's key is its path. The name inside it may be another, if JupyterLite stored it.
    async own(path) {
      const item = await (await this.storage).getItem(path);
      return item && {...item, path, name: nameOf(path)};
    }

    async find(path) {
      return path ? await this.own(path) ?? this.published(path) : TOP;
    }

    async children(folder) {
      const keys = (await (await this.storage).keys()).filter(key => key && folderOf(key) === folder);
      const own = (await Promise.all(keys.map(key => this.own(key)))).filter(Boolean);
      const others = (await this.listed(folder)).filter(({path}) => !keys.includes(path));
      return [...own, ...others].map(model => ({...model, content: null}));
    }

    // If no format is asked for, as by Python, a file comes as its very bytes.
    async get(path, {content, format = "base64"} = {}) {
      const model = await this.find(path);
      if (!model) throw absent(path);
      if (!content) return {...model, content: null};
      if (model.type === "directory") return {...model, format: "json", content: await this.children(path)};
      if (model.format === format) return model;
      const blob = model.content === null ? await this.served(path) : new Blob([bytesOf(model)]);
      return {...model, format, content: await READERS[format](blob)};
    }

    async getDownloadUrl(path) {
      const own = await this.own(path);
      if (!own) return address("files", path);
      return URL.createObjectURL(new Blob([bytesOf(own)], {type: own.mimetype}));
    }

    // Only a file can take the place of another.
    async checkPlace(path, type) {
      if ((await this.find(folderOf(path)))?.type !== "directory") throw absent(folderOf(path));
      const old = await this.find(path);
      if (/^\.*$/.test(nameOf(path)) || (old && [type, old.type].includes("directory"))) {
        throw failure("EEXIST", tr("The name “{name}” is taken. Choose another.", {name: path || "."}));
      }
    }

    async save(path, model) {
      await this.checkPlace(path);
      return unlessFull(path, super.save(escaped(path), model));
    }

    // The first path that is free, of those that `pathFor` makes of 0, 1, 2 and so on
    async freePath(pathFor) {
      let count = 0;
      while (await this.find(pathFor(count))) count++;
      return pathFor(count);
    }

    // JupyterLite only counts, and so would overwrite an "Untitled.ipynb" that was uploaded.
    async newUntitled({path = "", type = "notebook", ext = ""} = {}) {
      const [stem, ending, model] = BLANKS[type] ?? ["untitled", ext.replace(/^\b/, ".")];
      const free = await this.freePath(count => PathExt.join(path, stem + (count || "") + ending));
      return this.save(free, {type, ...model});
    }

    async rename(from, to) {
      const model = await this.get(from, {content: true}), isFolder = model.type === "directory";
      if (from === to) return model;
      await this.checkPlace(to, model.type);
      const moved = {
        ...model, path: to, name: nameOf(to), content: isFolder ? null : model.content,
        type: isFolder ? "directory" : isNotebook(to) ? "notebook" : "file",
      };
      await unlessFull(to, (await this.storage).setItem(to, moved));
      for (const {path, name} of isFolder ? model.content : []) await this.rename(path, `${to}/${name}`);
      await this.forgetPath(from);
      this.fileChanged.emit({type: "rename", oldValue: {path: from}, newValue: moved});
      return moved;
    }

    copy(path, folder) { return unlessFull(path, super.copy(path, folder)); }
    delete(path) { return super.delete(escaped(path)); }
    restoreCheckpoint(path, id) { return super.restoreCheckpoint(escaped(path), id); }
    deleteCheckpoint(path, id) { return super.deleteCheckpoint(escaped(path), id); }

    // Jupyter makes one before it starts Python. A lesson must run with no room for that.
    createCheckpoint(path) {
      return super.createCheckpoint(escaped(path)).catch(() => ({id: "", last_modified: EVER}));
    }
  };
};
