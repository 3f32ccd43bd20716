"""A workbook goes through the same rules as text, and `lines=` comes before any of them."""

import csv
import datetime
import warnings

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import Font

import verlet_nb as vn

pytestmark = pytest.mark.filterwarnings("error")


def workbook(path, rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    change(book)
    book.save(path / "lab.xlsx")
    return path / "lab.xlsx"


def text(path, content):
    (path / "lab.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return path / "lab.csv"


def outcome(path, **options):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        run = vn.read_csv(path, **options)
    columns = {name: run[name].round(9).tolist() for name in ("time", *run.names)}
    return repr(columns), dict(run.units), len(heard)


def random_table(random):
    """Its rows, the seconds and the values that it holds, and arguments for reading it."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    count = random.integers(6, 30)
    seconds, values = 0.25 * np.arange(count), random.normal(size=count).round(4).tolist()
    clock, times = pick(
        ("t (s)", seconds.tolist()),
        ("时间（ms）", (1000 * seconds).astype(int).tolist()),
        ("Zeit / s", seconds.tolist()),
        ("Time", [datetime.time(10, 30, int(t), int(t % 1 * 1e6)) for t in seconds]),
        ("time", [datetime.datetime(2026, 5, 1) + datetime.timedelta(seconds=t) for t in seconds]),
    )
    values[3] = pick(values[3], "", "#N/A")
    rows = [[clock, pick("x (cm)", "x [cm]", "x（cm）")], *map(list, zip(times, values))]
    if pick(True, False):
        rows = [[*row, 'said "go"' if k else "remark"] for k, row in enumerate(rows)]
    rows[4:4] = pick([], [[]], [["bumped"]], [rows[0]])
    above = pick([], [["Pendulum, run 2"]], [["Name", "A. B."], []], [["# exported"]])
    rows = [*above, *rows, *pick([], [[], ["mean", 0.5]])]
    margin, width = [""] * pick(0, 0, 1, 3), max(map(len, rows))
    rows = [[*margin, *row, *[""] * (width - len(row))] for row in rows]
    return rows, seconds, values, pick({}, {"lines": (len(above) + 2, None)})


@pytest.mark.parametrize("seed", range(60))
def test_one_table_gives_one_result_in_both_forms(tmp_path, seed):
    random = np.random.default_rng(seed)
    rows, seconds, values, options = random_table(random)
    separator, decimal = [(",", "."), (";", ","), ("\t", ".")][seed % 3]
    with (tmp_path / "lab.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [str(c).replace(".", decimal) if type(c) is float else c for c in row] for row in rows
        )
    found = outcome(workbook(tmp_path, rows), **options)
    assert found == outcome(tmp_path / "lab.csv", **options)
    numbers = [np.nan if isinstance(value, str) else value for value in values]
    assert found[:2] == (repr({"time": seconds.tolist(), "x": numbers}), {"time": "s", "x": "cm"})


@pytest.mark.parametrize("column", [0, 1])
@pytest.mark.parametrize("slip", [datetime.date(2026, 5, 1), datetime.datetime(2026, 5, 1)])
def test_a_date_among_numbers_is_refused_with_its_place(tmp_path, slip, column):
    rows = [["t (s)", "x (m)"], *([t, 1.25 * t] for t in (0.5, 1.2, 1.5, 2.5))]
    rows[3][column] = slip
    with pytest.raises(ValueError, match=r"lab.xlsx.*2026-05-01.* in line 4, under"):
        vn.read_csv(workbook(tmp_path, rows))


@pytest.mark.parametrize(("unit", "step"), [("min:s", 5), ("mm:ss", 5), ("h:min", 300), ("", 0)])
def test_a_typed_0_05_is_what_its_heading_says(tmp_path, unit, step):
    name = f"time ({unit})" if unit else "time"
    cells = [[name, "x"], *([datetime.time(0, 5 * k), k] for k in range(3))]
    for path in (workbook(tmp_path, cells), text(tmp_path, f"{name},x\n0:00,0\n0:05,1\n0:10,2")):
        if unit:
            assert vn.read_csv(path).time.tolist() == [0, step, 2 * step]
        else:
            with pytest.raises(ValueError, match="hours and minutes, or minutes and seconds"):
                vn.read_csv(path)


def test_time_cells_that_are_too_close_to_be_read_are_refused(tmp_path):
    rows = [["time", "x"], *([datetime.time(0, 0, 0, 400 * k), k] for k in range(9))]
    with pytest.raises(ValueError, match="only to 1 ms"):
        vn.read_csv(workbook(tmp_path, rows))


def hide_a_copy(book):
    book.copy_worksheet(book.active).sheet_state = "hidden"


@pytest.mark.parametrize(
    "change",
    [
        hide_a_copy,
        lambda book: book.active.cell(1_048_576, 1, "the end"),
        lambda book: setattr(book.active["XFD1048576"], "font", Font(bold=True)),
    ],
)
def test_what_is_out_of_sight_does_not_matter(tmp_path, change):
    rows = [["t (s)", "x"], [0, 1], [0.5, 2]]
    assert outcome(workbook(tmp_path, rows, change))[:2] == outcome(workbook(tmp_path, rows))[:2]


def test_a_csv_file_that_was_opened_in_one_column(tmp_path):
    run = vn.read_csv(workbook(tmp_path, [["t (s),x"], ["0,1.5"], ["0.5,2"]]))
    assert run["x"].tolist() == [1.5, 2]


@pytest.mark.parametrize(
    "title", ["Second mode\n19.2\n", "The second mode of the pair\n", "NAMES\ta\nRATE\t500\n"]
)
@pytest.mark.parametrize("gap", [" ", "\t"])
def test_a_title_is_no_header(tmp_path, title, gap):
    path = text(tmp_path, title + "0.1 1.5 2.5\n0.2 1.6 2.6\n0.3 1.7 2.7\n".replace(" ", gap))
    for lines in (None, (title.count("\n") + 1, None)):
        assert vn.read_csv(path, 0, lines=lines)["column 3"].tolist() == [2.5, 2.6, 2.7]


def test_what_is_outside_the_lines_decides_nothing_but_the_names(tmp_path):
    other = "<settings>\na;b;c\n" + "1,5;2,5;3,5\n" * 50
    path = text(tmp_path, other + "t (s),x (m)\n0,1.5\n0.5,2.5\n1,3.5\n" + other)
    for first in (53, 54):
        run = vn.read_csv(path, lines=(first, 56))
        assert (run["x"].tolist(), run.units["x"]) == ([1.5, 2.5, 3.5], "m")


def test_a_stopwatch_that_passes_a_minute(tmp_path):
    assert vn.read_csv(text(tmp_path, "t,x\n59.5,1\n1:00.0,2\n1:00.5,3")).time.tolist() == [
        59.5,
        60,
        60.5,
    ]


def test_whole_numbers_with_no_unit_are_not_taken_for_seconds(tmp_path):
    path = text(
        tmp_path, "time,x\n" + "".join(f"{t},{np.sin(t / 207)}\n" for t in range(0, 6000, 2))
    )
    with pytest.raises(ValueError, match="have no unit.*units={'time': 'ms'}"):
        vn.read_csv(path).period("x")
    assert vn.read_csv(path, units={"time": "ms"}).period("x") == pytest.approx(1.3, rel=0.001)


def test_in_chinese_a_file_from_chinese_excel_is_read(tmp_path, speak):
    speak("zh")
    run = vn.read_csv(text(tmp_path, "时间（s）,位移（cm）\n0,1\n0.5,2\n".encode("gbk")))
    assert dict(run.units) == {"time": "s", "位移": "cm"}
