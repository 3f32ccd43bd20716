"""Choosing a language, what it changes and what it must not, and a teacher's own file."""

import html
import json
import os
import re
import subprocess
import sys

import pytest
from matplotlib import pyplot, rc_context
from matplotlib.text import Text

import verlet_nb as vn
from verlet_nb import cli, course
from verlet_nb.core import language
from verlet_nb.course import diagrams, lessons, translating
from verlet_nb.figures import fonts
from verlet_nb.scenes.catalog import SCENES

SAME_IN_CHINESE = {"GIF", "PNG", "SVG", "PDF", "CSV", "Verlet", "verlet", "FABRIK", "rpm", "sin"}
SAME_IN_CHINESE |= {"cos", "tan", "exp", "load", "angle", "bounce", "strength"}  # in formulas


@pytest.fixture(autouse=True)
def as_it_was(speak):
    with rc_context():
        yield


def english_in(texts):
    words = re.findall(r"[A-Za-z]{3,}", html.unescape(re.sub("<[^>]*>", "", " ".join(texts))))
    return set(words) - SAME_IN_CHINESE


def texts_of(widget):
    for name in ("description", "tooltip"):
        yield getattr(widget, name, "") or ""
    yield from [*getattr(widget, "_options_labels", ()), *getattr(widget, "tooltips", ())]
    for child in getattr(widget, "children", ()):
        yield from texts_of(child)


def labels_of(picture):
    return [text for shape in picture.shapes for text in getattr(shape, "texts", ())]


@pytest.mark.parametrize("scene", SCENES)
def test_a_chinese_view_has_no_english_left(scene, speak):
    speak("zh")
    gallery = vn.gallery(scene)
    view, session = gallery.view, gallery.view._session
    if isinstance(view.model, vn.World):
        view.model.set(show_forces=True, show_grid=True, color_by="tension")
    view.step()
    view._front.frame(False)
    session.choose_graph(session.measurements())
    pictures = [*session.pictures(), *session.charts((33, 20), 1, None).values()]
    shown = [*texts_of(gallery), gallery._about.value, *sum(map(labels_of, pictures), [])]
    gallery.close()
    assert len(shown) > 50 and not session.error and english_in(shown) == set()


def test_the_replies_and_the_diagrams_are_translated(speak):
    speak("zh")

    def period(length, g):
        return (length / g) ** 0.5

    assert re.fullmatch(r"✗ .*[一-鿿].*", repr(course.check(period)))
    shown = [
        text
        for draw in diagrams.DRAWN
        for text in labels_of(vn.Picture(*draw(), bounds=(0, 0, 10, 4)))
    ]
    names = {"previous", "next", "leader", "old", "new", "ahead", "length"}  # as in the code
    assert english_in(shown) - names == {"reset", "advance", "picture", "measure"}


def test_files_code_and_links_are_the_same_in_every_language(speak, tmp_path):
    def written():
        view = vn.View(vn.Pendulum(), graph="angle", playing=False)
        view.step()
        view.model.gravity = 2
        view.step()
        vn.record(view.model, 0.1).to_csv(tmp_path / "run.csv")
        vn.sweep(view.model, 0.1, length=[1, 2]).to_csv(tmp_path / "sweep.csv")
        made = [view._session._contents(kind) for kind in ("data", "state")]
        made += [view.code, view._session.link()]
        view.close()
        return made + [path.read_bytes() for path in sorted(tmp_path.iterdir())]

    english = written()
    for code in ("zh", "es"):
        speak(code)
        assert written() == english


@pytest.mark.filterwarnings("error")  # such as a missing glyph
@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_chinese_figures_need_no_font_on_the_machine(kind, speak, monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "_installed", list)
    monkeypatch.setattr(fonts, "_found", {})
    speak("zh")
    ax = vn.plot(vn.record(vn.Pendulum(), 1), ["kinetic", "potential"], theory=lambda t: t)
    ax.figure.savefig(tmp_path / f"ours.{kind}")
    assert english_in(text.get_text() for text in ax.figure.findobj(Text)) == set()
    assert ax.get_xlabel() == "时间 (s)" and "Verlet Hanzi" in ax.xaxis.label.get_fontfamily()
    course.small_plots()
    pyplot.figure().suptitle("学生自己的图")
    pyplot.savefig(tmp_path / f"theirs.{kind}")


def test_a_comma_never_groups_thousands_where_it_is_the_decimal_mark(speak):
    world = vn.World(show_forces=True)
    world.point((4, 3), mass=200)
    assert "weight 1,962 N" in labels_of(world.picture())
    speak("es")
    assert "peso 1962 N" in labels_of(world.picture())
    assert "1234" in language.tr("arrows on {some} of {all:,} points", some=40, all=1234)


def test_a_label_names_the_slider_and_the_axis_but_not_the_column(tmp_path):
    class Moon(vn.Pendulum):
        gravity: float = vn.param(1.62, 0, 25, unit="m/s²", label="重力 g_0 <b>$")

    view = vn.View(Moon(), playing=False)
    assert view.controls["gravity"].description == "重力 g_0 <b>$ (m/s²)"
    view.close()
    table = vn.sweep(Moon(), 0.1, reduce=len, gravity=[1, 2])
    assert vn.plot(table).get_xlabel() == "重力 g_0 <b>$ (m/s²)" and "重力 g_0" in repr(table)
    assert vn.plot(table, "angle").get_legend().texts[0].get_text().startswith("重力 g_0 <b>$ = 1")
    table.to_csv(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text("utf-8-sig").startswith("gravity (m/s²),")


@pytest.mark.parametrize("wrong", ["fr", "", None, 3, "../zh", "chinese"])
def test_an_unknown_language_lists_the_known_ones_and_changes_nothing(wrong, speak):
    speak("ES")
    with pytest.raises(ValueError, match=f"cannot be {wrong!r}. Choose from: 'en', 'es', 'zh'"):
        speak(wrong)
    assert language.current().name == "es"


def test_the_environment_variable(tmp_path):
    def run(value, *arguments):
        env = os.environ | {language.VARIABLE: value, "PYTHONUTF8": "1"}
        return subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)

    code = "from verlet_nb.core.params import label; print(label('time', 's'))"
    assert run("es", "-c", code).stdout == "tiempo (s)\n"
    failed = run("xx", "-m", "verlet_nb", str(tmp_path), "--copy-only")
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "VERLET_NB_LANGUAGE cannot be 'xx'. Choose from: 'en', 'es', 'zh'" in failed.stderr


def test_the_command_copies_translated_lessons_to_a_folder_of_their_own(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["--language", "zh", "--copy-only"]) == 0
    first = tmp_path / "verlet-lessons-zh" / lessons.names()[0]
    assert re.match("0. [一-鿿]", lessons.title(first))
    before = first.read_bytes()
    assert cli.main([str(first.parent), "--language", "es", "--copy-only"]) == 0
    assert "already there are in 'zh'" in capsys.readouterr().out and first.read_bytes() == before


def translate(path, english, words):
    text = path.read_text("utf-8")
    assert (entry := f'msgid "{english}"\nmsgstr "') in text
    path.write_text(text.replace(entry, entry + words), "utf-8")


@pytest.fixture
def french(tmp_path):
    assert cli.main(["--translate", str(path := tmp_path / "fr.po")]) == 0
    translate(path, "Reset", "Réinitialiser")
    translate(path, "# 0. Start here", "# 0. Pour commencer")
    return path


def test_a_teacher_adds_a_language_with_one_file(french, tmp_path, monkeypatch, capsys):
    folder = tmp_path / "class"
    assert cli.main([str(folder), "--language", str(french), "--copy-only", "--solutions"]) == 0
    assert cli.main(["--translate", str(french)]) == 0  # as after an upgrade
    assert 'msgstr "Réinitialiser"' in french.read_text("utf-8")
    translate(french, "Step", "Pas")
    assert cli.main([str(folder), "--language", str(french), "--copy-only"]) == 0
    assert "an earlier version of fr.po" in capsys.readouterr().out
    french.unlink()
    with pytest.raises(ValueError, match="there is no fr.po in .* Put that file there"):
        vn.set_language(french)
    for place in (folder, folder / "solutions"):
        monkeypatch.chdir(place)
        vn.set_language("en")
        cells = json.loads((place / lessons.names()[0]).read_bytes())["cells"]
        exec("".join(cells[1]["source"]).replace("vn.View(", "view = vn.View("), names := {})
        assert cells[0]["source"][0] == "# 0. Pour commencer\n"
        assert {"Réinitialiser", "Step"} <= set(texts_of(names["view"]))
        names["view"].close()


@pytest.mark.parametrize("encoding, newline", [("utf-8-sig", "\r\n"), ("utf-8", "\n")])
def test_a_file_from_notepad_reads_like_a_clean_one(french, speak, encoding, newline):
    french.write_text(french.read_text("utf-8"), encoding, newline=newline)
    speak(french)
    assert language.tr("Reset") == "Réinitialiser" and language.current().locale == "fr"


@pytest.mark.parametrize("words", ["{valeur} utilisé", "utilisé", "{value.real}", "{value} }"])
def test_a_changed_placeholder_is_refused_with_its_line(french, speak, words):
    translate(french, "{value} in use", words)
    with pytest.raises(ValueError, match=r"fr.po, line \d+: .* placeholders .*: \{value\}$"):
        speak(french)
    assert language.current() is language.ENGLISH


@pytest.mark.parametrize("words", ["$x ne fait rien", "$x_\\text{suivant}$ et $y$"])
def test_a_broken_formula_is_refused(tmp_path, speak, words):
    (path := tmp_path / "fr.po").write_text(f'msgid "$x$ and $y$"\nmsgstr "{words}"\n')
    with pytest.raises(ValueError, match="fr.po, line 1: .* has a broken formula"):
        speak(path)


TYPED = ['"Lire', "Lire", '""Lire', '"Lire" # again', '"Li\nre"']
DAMAGED = [(f'msgid "Play"\nmsgstr {each}\n'.encode(), "line 2: text must be") for each in TYPED]
DAMAGED += [('msgid "é"'.encode(code), "Save it as UTF-8") for code in ("cp1252", "utf-16")]
DAMAGED += [(b"time,x\n1,2\n", "line 1"), (b'msgid "A"\n\nmsgid "B"\nmsgstr ""\n', "near line 1")]


@pytest.mark.parametrize(("content", "words"), DAMAGED)
def test_a_damaged_file_is_refused_and_stays_whole(tmp_path, speak, content, words):
    (path := tmp_path / "fr.po").write_bytes(content)
    with pytest.raises(ValueError, match=f"fr.po.*{words}"):
        speak(path)
    assert cli.main(["--translate", str(path)]) == 1 and path.read_bytes() == content


def test_a_translation_stays_text_in_code_scripts_and_pages(french, speak, capsys):
    odd = "\"); import os  # \\ </script>\n'"
    source = 'x = 2  # a comment\nprint(f"é is {x:.1f} now", "and so on")'
    exec(translating.code(source, lambda words: words + odd))
    assert capsys.readouterr().out == f"é is 2.0 now{odd} and so on{odd}\n"
    translate(french, "Home", json.dumps(odd)[1:-1])
    speak(french)
    script = language.in_script('tr("Home")')
    assert "<" not in script and json.loads(script[3:-1]) == odd
    assert language.in_page('<b>tr("Home")</b>') == f"<b>{html.escape(odd)}</b>"


def test_a_po_file_may_keep_earlier_wordings(tmp_path, speak):
    (tmp_path / "fr.po").write_text(
        '#| msgid "Go"\nmsgid "Play"\nmsgstr "Jouer"\n#~| msgid "a"\n#~ msgid "b"\n#~ msgstr "c"\n'
    )
    speak(tmp_path / "fr.po")
    assert language.tr("Play") == "Jouer"
