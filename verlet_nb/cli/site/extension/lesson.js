// A lesson's page: it always shows the newest version of its file, and takes uploads.
import {adopt} from "./cells.js";
import {ORIGIN, addressOf, workOf} from "./drive.js";
import {asBase64, isNotebook} from "./storage.js";

const LARGEST = 100e6;  // bytes in an upload
const trySaving = context => context.save().catch(() => {});  // saving.js tells of a failure

export default async library => {
  const {IDefaultDrive} = await library("@jupyterlab/services");
  const {INotebookTracker} = await library("@jupyterlab/notebook");
  const {Notification} = await library("@jupyterlab/apputils");
  const {PageConfig, PathExt} = await library("@jupyterlab/coreutils");
  const home = PageConfig.getBaseUrl(), STAYS = {autoClose: false};

  function follow({context, content: notebook}, drive) {
    let turn = Promise.resolve(), note;
    const onScreen = () => workOf(context.model.toJSON());
    async function catchUp(words) {
      const {path} = context;
      if (!(await drive.stored(path))?.content) return;
      const {content: newest} = await drive.get(path, {content: true, format: "json"});
      if (workOf(newest) === drive.shown.get(path)) return;
      if (![drive.shown.get(path), workOf(newest)].includes(onScreen())) {
        await drive.keep(path, {format: "json", content: context.model.toJSON()});
      }
      adopt(notebook, newest);
      drive.shown.set(path, onScreen());
      if (note) Notification.dismiss(note);
      note = words && Notification.info(words, STAYS);
    }
    const heard = (path, words) => {
      if (path === context.path) turn = turn.then(() => catchUp(words)).catch(console.error);
    };
    drive.shown.set(context.path, onScreen());
    drive.onReplaced = heard;
    drive.otherTabs.onmessage = ({data}) =>
      heard(data, tr("This notebook was changed in another tab. You now see that version."));
    heard(context.path);  // another tab may have saved while this one was loading

    // So that the work is saved before the student can type in another tab
    const save = () => context.model.dirty && trySaving(context);
    addEventListener("blur", save);
    document.addEventListener("visibilitychange", save);
  }

  async function offerCorrection(context, drive) {
    const lesson = await drive.lesson(context.path), {model} = context;
    if (!lesson || lesson.metadata[ORIGIN] === model.getMetadata(ORIGIN)) return;
    if (workOf(lesson) === workOf(model.toJSON())) return;
    async function callback() {
      const path = await drive.saveBeside(context.path, "new", {format: "json", content: lesson});
      model.setMetadata(ORIGIN, lesson.metadata[ORIGIN]);
      await context.save();
      location.assign(addressOf(home, path));
    }
    Notification.info(tr("Your teacher has changed this lesson. This is still your own copy."),
      {...STAYS, actions: [{label: tr("Get the new lesson too"), callback}]});
  }

  async function upload(files, context, drive) {
    await trySaving(context);
    let other;
    for (const file of files) {
      const {name} = file, path = PathExt.join(PathExt.dirname(context.path), name);
      try {
        if (file.size > LARGEST) throw new Error(tr("{name} is over {most} MB.", {name, most: LARGEST / 1e6}));
        if (!file.size) throw new Error(tr("{name} is empty.", {name}));
        await drive.save(path, {name, type: "file", format: "base64", content: await asBase64(file)});
        Notification.success(tr("“{name}” is now among your files.", {name}), {autoClose: 8000});
        if (isNotebook(path) && path !== context.path) other = path;
      } catch (error) {
        Notification.error(error.message, STAYS);
      }
    }
    if (other) location.assign(addressOf(home, other));
  }

  function takeUploads(app, drive, notebooks) {
    const take = files => upload([...files], notebooks.currentWidget.context, drive);
    app.commands.addCommand("verlet-nb:upload", {
      label: tr("Upload"), caption: tr("Bring in a notebook or a data file"),
      execute() {
        const input = Object.assign(document.createElement("input"), {type: "file", multiple: true});
        input.onchange = () => take(input.files);
        input.click();
      },
    });
    for (const kind of ["dragover", "drop"]) {
      addEventListener(kind, event => {
        const {types, items, files} = event.dataTransfer;
        const intoText = event.target.closest?.(".jp-MarkdownCell .cm-editor");
        if (!types.includes("Files") || (intoText && items[0].type.startsWith("image/"))) return;
        event.preventDefault();
        event.stopPropagation();
        if (kind === "drop") take(files);
      }, true);
    }
  }

  return PageConfig.getOption("notebookPage") !== "notebooks" ? [] : {
    id: "verlet-nb:lesson", autoStart: true, requires: [IDefaultDrive, INotebookTracker],
    activate(app, drive, notebooks) {
      takeUploads(app, drive, notebooks);
      notebooks.widgetAdded.connect(async (_, panel) => {
        const {context} = panel;
        await context.ready;
        if (context !== app.shell.currentWidget?.context) return;  // it opens in a tab of its own
        follow(panel, drive);
        offerCorrection(context, drive);
      });
    },
  };
};
