// Paths outside the drive: in the page's address, as Python's folder, and in Python's requests.

export default async library => {
  const {DriveContentsProcessor, IKernelClient} = await library("@jupyterlite/services");
  const {IRouter} = await library("@jupyterlab/application");
  const {IDocumentWidgetOpener} = await library("@jupyterlab/docmanager");
  const {IDefaultDrive} = await library("@jupyterlab/services");
  const {PathExt} = await library("@jupyterlab/coreutils");

  // JupyterLite's opener, which is next in line, decodes the address twice.
  function protectAddress(app, router) {
    const command = "verlet-nb:address";
    app.commands.addCommand(command, {
      execute(address) {
        address.search = `?${new URLSearchParams(address.search)}`.replaceAll("%25", "%2525");
      },
    });
    router.register({command, pattern: /[?&]path=/, rank: 0});
  }

  // After a rename, Jupyter Notebook would write an address that only a server can answer.
  function followRenames(router, opener) {
    const navigate = router.navigate.bind(router);
    router.navigate = (path, options) => options?.skipRouting || navigate(path, options);
    opener.opened.connect((_, {context}) => context.pathChanged.connect((_, path) =>
      history.replaceState(null, "", `?path=${encodeURIComponent(path)}`)));
  }

  // The kernel puts its folder between quotes in Python code, and takes a colon for a drive's.
  function protectFolder(kernels) {
    const start = kernels.startNew.bind(kernels);
    const folder = PathExt.dirname(new URLSearchParams(location.search).get("path") ?? "");
    const literal = JSON.stringify(folder).slice(1, -1).replaceAll(":", "\\x3a");
    kernels.startNew = options => start({...options, location: literal && `./${literal}`});
  }

  // Python waits for each reply, and JupyterLite sends none if it fails. disk.py raises the error.
  function answerAlways(drive) {
    const {prototype} = DriveContentsProcessor, {processDriveRequest} = prototype;
    prototype.processDriveRequest = function (request) {
      return processDriveRequest.call(this, request).catch(error => {
        if (error?.errno !== "ENOENT") drive.warn(error?.message || `${request.path}: ${error}`);
        return {errno: error?.errno ?? "EIO"};
      });
    };
    prototype.rename = ({path, data}) => drive
      .rename(PathExt.removeSlash(path), PathExt.removeSlash(data.newPath), {byProgram: true})
      .then(() => null);
  }

  return {
    id: "verlet-nb:paths", autoStart: true,
    requires: [IDefaultDrive, IKernelClient], optional: [IRouter, IDocumentWidgetOpener],
    activate(app, drive, kernels, router, opener) {
      if (router && opener) {  // the gallery opens no files
        protectAddress(app, router);
        followRenames(router, opener);
      }
      protectFolder(kernels);
      answerAlways(drive);
    },
  };
};
