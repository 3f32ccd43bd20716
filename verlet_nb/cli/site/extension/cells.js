// Show another version of a notebook by changing only what differs. Loading it anew would lose the
// cursor, the place on the page and the views that are running.

export function adopt(notebook, {cells, metadata}) {
  const shared = notebook.model.sharedModel, idsOf = all => new Set(all.map(cell => cell.id));
  const ours = idsOf(shared.cells), theirs = idsOf(cells);
  const isPair = (old, cell) => old.cell_type === cell.cell_type
    && (ours.has(cell.id) ? old.id === cell.id : !theirs.has(old.id));  // old formats have no ids
  function remove(from, to) {
    // Or the cell that becomes active would open for editing
    if (from <= notebook.activeCellIndex && notebook.activeCellIndex < to) notebook.mode = "command";
    if (from < to) shared.deleteCellRange(from, to);
  }
  cells.forEach((cell, i) => {
    const at = shared.cells.findIndex((old, j) => j >= i && isPair(old, cell));
    if (at < 0) return shared.insertCell(i, cell);
    remove(i, at);
    update(notebook.model.cells.get(i), cell);
  });
  remove(cells.length, shared.cells.length);
  shared.setMetadata(metadata);
  notebook.model.dirty = false;
}

function update(model, {cell_type, source, metadata = {}, outputs = [], execution_count, attachments}) {
  const shared = model.sharedModel, old = model.toJSON();
  const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);
  retype(shared, [source].flat().join(""));
  for (const key in old.metadata) if (!(key in metadata)) shared.deleteMetadata(key);
  shared.setMetadata(metadata);
  if (cell_type !== "code") {
    if (differ(old.attachments, attachments)) shared.setAttachments(attachments);
    return;
  }
  shared.execution_count = execution_count ?? null;
  if (!differ(old.outputs, outputs)) return;
  model.trusted = !!metadata.trusted;  // as if it were loaded: these outputs were not made here
  shared.setOutputs(outputs);
}

// A cursor before or after the changed part stays where it is.
function retype(cell, text) {
  const old = [...cell.getSource()], now = [...text], most = Math.min(old.length, now.length);
  let start = 0, end = 0;
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old.at(-1 - end) === now.at(-1 - end)) end++;
  const [from, to] = [start, old.length - end].map(count => old.slice(0, count).join("").length);
  const typed = now.slice(start, now.length - end).join("");
  if (typed || from < to) cell.updateSource(from, to, typed);
}
