"""Mouse, touch and keys on a view in JupyterLab."""

import math

import pytest

from .jupyter import wait_for

ROPE = "view = vn.View(vn.Rope(), playing=False)\nview"
RED = [213, 94, 0]


def count_red(notebook):
    return notebook.canvas().evaluate(
        """(canvas, [r, g, b]) => {
          const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          let count = 0;
          for (let i = 0; i < data.length; i += 4)
            count += data[i] === r && data[i + 1] === g && data[i + 2] === b;
          return count;
        }""",
        RED,
    )


def tip(notebook):
    return notebook.python("view.model.positions[-1].tolist()")


def tip_arrives(notebook, place):
    wait_for(lambda: math.dist(tip(notebook), place) < 0.1, pause=notebook.sleep)


@pytest.mark.parametrize("playing", [True, False])
def test_a_drag_moves_the_point(show, playing):
    notebook = show(ROPE)
    notebook.page.mouse.move(*notebook.at(*tip(notebook)))
    wait_for(lambda: count_red(notebook) > 50, pause=notebook.sleep)  # the ring
    notebook.drag(notebook.at(*tip(notebook)), notebook.at(2.5, 3), release=False)
    notebook.until("view.model.held == 20")
    notebook.python("0", "view.play()" if playing else "")
    tip_arrives(notebook, (2.5, 3))
    assert (notebook.python("view.model.time") > 0) == playing
    notebook.page.mouse.move(5, 5, steps=4)  # past the edge, and back
    notebook.page.mouse.move(*notebook.at(5, 3), steps=4)
    tip_arrives(notebook, (5, 3))
    notebook.page.mouse.move(5, 5)
    notebook.page.mouse.up()
    notebook.until("view.model.held is None")


def test_the_simple_rope_is_dragged_and_its_source_is_highlighted(show):
    notebook = show(
        "from verlet_nb import course, simple\ndisplay(course.show(simple.shift))\n"
        "view = vn.View(simple.Rope(), playing=False)\nview"
    )
    notebook.page.locator(".jp-OutputArea pre span", has_text="return").wait_for()
    notebook.canvas().scroll_into_view_if_needed()
    notebook.drag(notebook.at(*tip(notebook)), notebook.at(2.5, 3), release=False)
    notebook.until("view.model.held == 20")
    notebook.python("0", "view.play()")
    tip_arrives(notebook, (2.5, 3))


def test_a_finger_drags_too(show):
    notebook = show(ROPE)
    screen = notebook.context.new_cdp_session(notebook.page)
    for kind, place in (("Start", tip(notebook)), ("Move", (5, 3)), ("Move", (3, 3))):
        touches = [dict(zip("xy", notebook.at(*place)))]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    tip_arrives(notebook, (3, 3))
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    notebook.until("view.model.held is None")


def test_the_chain_follows_the_pointer(show):
    notebook = show("view = vn.View(vn.Chain(segments=139, segment_length=0.02))\nview")
    notebook.page.mouse.move(*notebook.at(1, 1))
    notebook.until("view.model._steered")
    tip_arrives(notebook, (1, 1))


def test_a_click_adds_a_drop(show):
    notebook = show("view = vn.View(vn.Rain(rate=0), playing=False)\nview")
    backdrop = notebook.page.locator(".vn-model .vn-backdrop")
    dry = backdrop.screenshot()
    notebook.page.mouse.click(*notebook.at(0.04, 0.07))
    (place,) = notebook.until("view.model.positions.tolist()")
    assert place == pytest.approx((0.04, 0.07), abs=5e-4)
    assert backdrop.screenshot() != dry


def test_swipes_win_cut_the_rope_and_a_click_goes_on(show):
    notebook = show("view = vn.View(vn.CutTheRope(), playing=False)\nview")
    notebook.drag(notebook.at(2.8, 4.1), notebook.at(5.2, 4.1))
    notebook.until("int((~view.model.intact).sum()) == 4")  # each rope, and its stub
    notebook.press("Play")
    notebook.until("view.model.status == 'won'")
    assert notebook.python("view.model.measure()['stars']") == 3
    notebook.page.wait_for_function("written.includes('Next level')")
    notebook.press("grab")
    notebook.page.mouse.click(*notebook.at(7, 4.4))
    notebook.until("view.model.level == 2")


def test_the_cut_and_pin_tools(show):
    notebook = show(ROPE)
    notebook.press("pin")
    notebook.page.mouse.click(*notebook.at(*tip(notebook)))
    notebook.until("bool(view.model.pinned[-1])")
    notebook.press("cut")
    notebook.drag(notebook.at(5, 4.8), notebook.at(5, 2))
    notebook.until("int((~view.model.intact).sum()) == 1")


def test_the_ruler_measures(show):
    notebook = show(ROPE)
    notebook.press("ruler")
    notebook.drag(notebook.at(1, 1), notebook.at(5, 4))
    wait_for(lambda: count_red(notebook) > 1000, pause=notebook.sleep)
    notebook.sleep(0.5)
    far, rise, _ = notebook.page.evaluate("written.slice(-3)")
    assert float(far.removesuffix(" m")) == pytest.approx(5, abs=0.03)
    assert float(rise.removesuffix("° from horizontal")) == pytest.approx(36.9, abs=0.4)


def test_the_keyboard_works_the_tools(show):
    notebook = show("view = vn.View(vn.Pendulum(angle=0), playing=False)\nview")
    keyboard, picture = notebook.page.keyboard, notebook.page.locator(".vn-model .vn-screen")
    notebook.page.locator('.vn-screen[tabindex="0"]').wait_for()
    picture.focus()
    for key in ["ArrowDown"] * 11 + ["Space"] + ["ArrowRight", "ArrowUp"] * 10:
        keyboard.press(key)
    notebook.until("view.model.held == 1 and view.model.measure()['angle'] > 25")
    keyboard.press("Tab")
    notebook.until("view.model.held is None")
    notebook.page.get_by_role("button", name="cut", exact=True).press("Enter")
    picture.focus()
    for key in ["r", "d", "d", "Space"] + ["ArrowRight"] * 15 + ["Space"]:  # no shortcut may act
        keyboard.press(key)
    notebook.until("not view.model.intact.any()")


def test_the_canvas_leaves_the_wheel_and_shift_enter_alone(show):
    notebook = show(f"runs = globals().get('runs', 0) + 1\n{ROPE}")
    runs, page = notebook.python("runs"), notebook.page
    page.evaluate("addEventListener('wheel', e => { window.wheel = e }, true)")
    page.mouse.move(*notebook.at(1, 3))
    page.mouse.wheel(0, 40)
    page.wait_for_function("window.wheel")
    assert not page.evaluate("wheel.defaultPrevented")
    notebook.sleep(0.3)
    page.mouse.click(*notebook.at(1, 3))
    page.keyboard.press("Shift+Enter")
    notebook.until(f"runs == {runs + 1}")
