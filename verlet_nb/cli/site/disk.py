"""Runs inside the site's kernel, so that a file that fails or has gone is an ordinary OSError.

Like output.py, this file is packed as a module by itself.
"""

import importlib
import os

DRIVE = "/drive"
# Python's files are JupyterLite's JavaScript, in which only an ErrnoError is not fatal.
MEND = """(FS, path) => {
  const root = FS.lookupPath(path).node, drive = root.node_ops.fs, {API} = drive;
  const request = API.request.bind(API), lookupNode = FS.lookupNode;

  // extension/paths.js sends these.
  API.request = data => {
    const reply = request(data);
    if (reply?.errno) throw new FS.ErrnoError(drive.ERRNO_CODES[reply.errno]);
    return reply;
  };

  // Emscripten remembers each name that it has seen, but a student can delete a file at any time.
  FS.lookupNode = (parent, name) => {
    const node = lookupNode(parent, name);
    if (parent.mount !== root.mount) return node;
    const {ok, mode} = API.lookup(drive.realPath(node));
    if (ok && FS.isDir(mode) === FS.isDir(node.mode)) return node;
    FS.destroyNode(node);
    return FS.lookupNode(parent, name);
  };
}"""


def install() -> None:
    if os.path.isdir(DRIVE):  # there is none without HTTPS
        run_js = importlib.import_module("pyodide.code").run_js
        run_js(MEND)(importlib.import_module("pyodide_js").FS, DRIVE)
