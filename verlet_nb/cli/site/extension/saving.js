// Download, and what a student is told if the browser cannot keep their work.
import {bytesOf} from "./storage.js";

const SHOWN = "docmanager:download", CHOSEN = "filebrowser:download";  // Jupyter's names for them

function download(name, file) {
  // With any other type, a browser may add an ending to the name.
  const href = URL.createObjectURL(new Blob([bytesOf(file)], {type: "application/octet-stream"}));
  Object.assign(document.createElement("a"), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default async library => {
  const {IDocumentManager, IDocumentWidgetOpener} = await library("@jupyterlab/docmanager");
  const {IFileBrowserFactory} = await library("@jupyterlab/filebrowser");
  const {IMainMenu} = await library("@jupyterlab/mainmenu");
  const {IDefaultDrive} = await library("@jupyterlab/services");
  const {Notification} = await library("@jupyterlab/apputils");
  const {PathExt} = await library("@jupyterlab/coreutils");

  // What is on the screen, whether or not it could be saved
  async function downloadShown(app, context) {
    await context.ready;
    const {fileFormat: format} = app.docRegistry.getModelFactory(context.factoryName);
    const content = format === "json" ? context.model.toJSON() : context.model.toString();
    download(PathExt.basename(context.path), {format, content});
  }

  // One at a time, since Chromium drops the eleventh download in a second.
  async function downloadChosen(drive, browser) {
    for (const {path, name, type} of [...browser.selectedItems()]) {
      if (type === "directory") continue;
      await drive.get(path, {content: true})
        .then(file => download(name, file), error => drive.warn(error.message));
      await new Promise(resolve => setTimeout(resolve, 150));
    }
  }

  // Jupyter would open a dialog at each try, which is each second.
  function warnOnce(app, context) {
    let note;
    const action = {label: tr("Download"), callback(event) {
      event.preventDefault();  // so that the warning stays
      downloadShown(app, context);
    }};
    context._handleError = error => {
      const words = `${tr("Your work is not being saved. Download it.")} ${error?.message ?? ""}`;
      note ??= Notification.error(words, {autoClose: false, actions: [action]});
    };
    context.saveState.connect((_, state) => {
      if (state !== "completed" || !note) return;
      Notification.dismiss(note);
      note = undefined;
    });
  }

  return {
    id: "verlet-nb:saving", autoStart: true,
    requires: [IDefaultDrive, IDocumentManager, IDocumentWidgetOpener],
    optional: [IFileBrowserFactory, IMainMenu],
    activate(app, drive, documents, opener, browsers, menus) {
      const shown = () => app.shell.currentWidget && documents.contextForWidget(app.shell.currentWidget);
      const words = {label: tr("Download"), caption: tr("Save this file on your device")};
      app.commands.addCommand(SHOWN, {
        ...words, isEnabled: () => !!shown(), execute: () => downloadShown(app, shown()),
      });
      app.commands.addCommand(CHOSEN, {
        ...words, execute: () => downloadChosen(drive, browsers.tracker.currentWidget),
      });
      menus?.fileMenu.addGroup([{command: SHOWN}], 6);
      app.contextMenu.addItem({command: CHOSEN, selector: '.jp-DirListing-item[data-isdir="false"]', rank: 9});
      opener.opened.connect((_, {context}) => context.ready.then(() => warnOnce(app, context)));
    },
  };
};
