// anywidget calls this before the element has its place in the view.
export default {
  render({model, el}) {
    let timer, detach;
    (function wait(delay) {
      const view = el.closest(".vn-view");
      if (view) detach = attach(view, model);
      else timer = setTimeout(wait, delay, 1.2 * delay);
    })(10);
    return () => (clearTimeout(timer), detach?.());
  },
};
