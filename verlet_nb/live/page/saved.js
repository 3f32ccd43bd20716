if (!document.getElementById("vn-saved")) {
  document.head.append(Object.assign(document.createElement("style"), {id: "vn-saved", textContent: SHEET}));
}
