"""The forms that instruments and people write, each as a small file of our own."""

import random
import zipfile

import numpy as np
import openpyxl
import pandas
import pytest

import verlet_nb as vn
from verlet_nb.lab import units
from verlet_nb.lab.reading import sources

pytestmark = pytest.mark.filterwarnings("error")
T, X = [0, 0.5, 1], [1.25, -0.5, 2]


@pytest.fixture
def read(tmp_path):
    def written(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return vn.read_csv(path, **options)

    return written


FORMS = {
    "plain": "t,x (m)\n0,1.25\n0.5,-0.5\n1,2\n",
    "Tracker, with a title": "mass_A\nt\tx [m]\n0.0\t1.25\n0.5\t-0.5\n1.0\t2.0\n",
    "Tracker, with commas": "t\tx (m)\n0,0E0\t1,25E0\n5,0E-1 \t-5,0E-1\n1,0E0\t 2,0E0\n",
    "phyphox": '"Time (s)";"x (m)"\n0.0E0;1.25E0\n5.0E-1;-5.0E-1\n1.0E0;2.0E0\n',
    "PASCO": '\ufeff"Time (s) Run #1";"x (m) Run #1"\r\n0,0;1,25\r\n0,5;-0,5\r\n1,0;2\r\n',
    "Vernier": '"Latest: Time (s)","Latest: X (m)"\n0,1.25\n0.5,-0.5\n1,2\n',
    "CASSY": "t / s\tx / m\n0,0\t1,25\n0,5\t-0,50\n1,0\t2,00\n",
    "Arduino": "Starting up\nmillis x(m)\n0 1.25\n500 -0.5\n1000 2\n",
    "commented": "# by hand\n# t (s), x (m)\n0, 1.25\n# a pause\n0.5, -0.5\n\n1, 2\n",
    "a row of units": "t,x\ns,m\n0,1.25\n0.5,-0.5\n1,2\n",
    "time last": "x (m)|TIME\n1.25|0\n-0.5|0.5\n2|1\n",
    "quoted commas": 't,x (m)\n0,"1,25"\n"0,5","-0,5"\n1,2\n',
    "a sheet": "Lab 3;;\n;;\nt;x (m);remark\n0;1,25;let go\n;;\n0,5;−0,5;\n1;2;\n;;\n",
    "times of day": "time,x (m)\n12:00:59.5,1.25\n12:01:00.0,-0.5\n12:01:00.5,2\n",
    "newest first": "t,x (m)\n1,2\n0.5,-0.5\n0,1.25\n",
    "full-width signs": "时间（s），x（m）\n０，１．２５\n0.5，-0.5\n1，2\n",
    "Serial Monitor": "09:00:01.000 -> timeMs,x (m)\n09:00:01.010 -> 0,1.25\n"
    "09:00:01.520 -> 500,-0.5\n09:00:02.030 -> 1000,2\n",
    "Vernier, with no spaces": '"Data Set 1:Time(s)","Data Set 1:x(m)"\n0,1.25\n0.5,-0.5\n1,2\n',
    "Logger Pro text": "Vernier Format 2\nswing.cmbl 5/1/2024 10:00:00 .\nLatest\nTime\tPosition\n"
    "t\tx\nms\tm\n\n0\t1.25\n500\t-0.5\n1000\t2\n",
    "a header typed with spaces": "t x (m)\n0\t1.25\n0.5\t-0.5\n1\t2\n",
    "Spanish": "Tiempo (milisegundos);x (m)\n0;1,25\n500;-0,5\n1000;2\n",
    "Chinese": "时间(毫秒),x (m)\n0,1.25\n500,-0.5\n1000,2\n",
    "units in the cells": "t,x\n0 ms,1.25 m\n500 ms,-50 cm\n1 s,2m\n",
    "Serial Plotter": "ready\nmillis:0,x (m):1.25\nmillis:500,x (m):-0.5\nmillis:1000,x (m):2\n",
    "printed": "t = 0 s x = 1.25 m\nt = 0.5 s x = -0.5 m\nt = 1 s x = 2 m\n",
    "only stamps": "x (m)\n09:00:59.500 -> 1.25\n09:01:00.000 -> -0.5\n09:01:00.500 -> 2\n",
    "Physics Toolbox": "time,x (m)\n17:23:55:623,1.25\n17:23:56:123,−0.5\n17:23:56:623,2\n",
    "old Mac": "t,x (m)\r0,1.25\r0.5,-0.5\r1,2",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_run(read, text):
    data = read(text)
    assert (data.time.tolist(), data["x"].tolist()) == (T, X)
    assert (data.units["time"], data.units["x"], len(data.names)) == ("s", "m", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    data = read("t (s)\tWinkel (°)\tLänge (µm)\n0\t1\t2\n1\t3\t4\n".encode(encoding))
    assert dict(data.units) == {"time": "s", "Winkel": "°", "Länge": "µm"}


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_habits_gives_the_numbers_that_were_written(read, seed):
    pick, numbers = random.Random(seed).choice, np.random.default_rng(seed)
    table = numbers.normal(0, pick([0.01, 1, 5000]), (pick([3, 40]), pick([2, 3, 7])))
    where, separator = pick(range(table.shape[1])), pick(",;\t|")
    table[:, where] = numbers.uniform(0.01, 0.1, len(table)).cumsum()
    form, mark = pick(["{:.4f}", "{:.5E}", "{:+.6g}"]), "." if separator == "," else pick(".,")
    cells = [[form.format(value) for value in row] for row in table]
    cells[1][where - 1] = pick([cells[1][where - 1], ""])
    names = [f"q{i} (m)" if i != where else pick(["t", "Time (s)"]) for i in range(len(cells[0]))]
    rows = [separator.join(row).replace(".", mark) for row in cells]
    rows.insert(2, pick(["", "# moved the lamp", separator * (len(names) - 1)]))
    title = pick([[], ["Trial 2, group 4", ""], ["# g = 9.81"]])
    data = read(pick(["\n", "\r\n"]).join([*title, separator.join(names), *rows]))
    written = np.array([[float(cell or "nan") for cell in row] for row in cells])
    for i, column in enumerate(written.T):
        assert np.array_equal(data["time" if i == where else f"q{i}"], column, equal_nan=True)


@pytest.mark.parametrize("comma", [False, True])
def test_our_own_files_come_back_exactly(tmp_path, comma):
    run = vn.record(vn.Pendulum(), 1, points=1)
    run["edge"] = np.resize([-np.inf, np.nan, np.inf], len(run))
    run.to_csv(tmp_path / "run.csv", decimal_comma=comma)
    assert b"'-inf" in (tmp_path / "run.csv").read_bytes()  # a bare one is a formula to Excel
    data = vn.read_csv(tmp_path / "run.csv")
    assert data.names == run.names and data.units == run.units
    assert all(np.array_equal(data[n], run[n], equal_nan=True) for n in ["time", *run.names])


def test_blank_cells_and_repeated_times_are_kept(read):
    data = read("t;x;v\n0;1;\n0;1;\n0,3;;2\n1;3;4\n")
    assert data.time.tolist() == [0, 0, 0.3, 1]
    assert np.array_equal(data["x"], [1, 1, np.nan, 3], equal_nan=True)


def test_runs_side_by_side(read):
    header = (
        '"Time (s) Run #1","Angle, Ch 1 (rad) Run #1","Time (s) Run #2","Angle, Ch 1 (rad) Run #2"'
    )
    data = read(f"{header}\n0,1,0,5\n1,2,1,6\n,,2,7\n")
    assert data.time.tolist() == [0, 1, 2] and data["Angle, Ch 1 Run #2"].tolist() == [5, 6, 7]
    apart = f"{header}\n0,1,0,5\n1,2,3,6\n"
    with pytest.raises(ValueError, match="2 runs side by side.* line 3.*time='Time Run #2'"):
        read(apart)
    second = read(apart, time="Time Run #2")
    assert second.time.tolist() == [0, 3] and second["Angle, Ch 1"].tolist() == [5, 6]


def test_frames_a_note_and_a_second_table(read):
    text = "Frame,X,Y\nTracks 1 to 1\n1,5,6\n2,7,8\n3,9,9\n\nTrack,Length,Steps\n1,4.2,3\n"
    with pytest.raises(ValueError, match="no column looks like the time.*rate=30"):
        read(text, lines=(1, 5))
    with pytest.warns(UserWarning, match=r"Another table starts in line 7.*lines=\(7, None\)"):
        data = read(text, rate=10)
    assert data.time == pytest.approx([0.1, 0.2, 0.3]) and data["X"].tolist() == [5, 7, 9]


@pytest.mark.parametrize(
    ("text", "cause", "options", "x"),
    [
        (
            "angle,x\n5,1\n9,2\n",
            "no column looks like the time.*time='angle'",
            {"time": "angle"},
            [1, 2],
        ),
        ("0,1\n1,2\n", "time='column 1'", None, None),
        (
            "t,x\n0,1\n1,2\n0,3\n1,4\n",
            r"back from 1 to 0 in line 4.*\(1, 3\)",
            {"lines": (1, 3)},
            [1, 2],
        ),
        (
            "t;x\n0;1.5\n1;2.5\n2;1,234\n",
            "'1,234' in line 4.*decimal=",
            {"decimal": "."},
            [1.5, 2.5, 1234],
        ),
        (
            "t,x\n0,1\n1,2\n2,3\n3,1O\n",
            "'1O' in line 5.* not a number",
            {"lines": (1, 4)},
            [1, 2, 3],
        ),
        ("t,x\n0,0,1,5\n0,5,2,5\n", "line 2 has 4 cells.*semicolons", None, None),
        ("t:x\n0:1\n1:2\n", "unusual, give it as separator=", {"separator": ":"}, [1, 2]),
        ("Time (ticks),x\n0,1\n5,2\n", "not one that is known", {"units": {"Time": "ms"}}, [1, 2]),
        ("t,x\n0,1 cm\n1,2 kg\n", "'2 kg' in line 3", None, None),
        ("t;x\n0;850\n1;1.120\n", "'1.120' in line 3.*1.12 .*1120", {"decimal": ","}, [850, 1120]),
        ("t,x\n0,1.O\n1,2\n2,3\n3,4\n", "'1.O' in line 2", {"lines": (3, None)}, [2, 3, 4]),
        ("# t,x\n0,1.O\n1,2\n2,3\n3,4\n", "'1.O' in line 2", None, None),
        ("L (m),T (s)\n0.2,0.9\n0.4,1.27\n", "no column looks like the time", None, None),
        ("t,x\n0:58,1\n0:59,2\n", "'0:58' in line 2.*hours and minutes, or", None, None),
        ("", "empty", None, None),
        ("t,x\n", "no rows of numbers", None, None),
        ("<html></html>", "not a text table", None, None),
        (b"\xd0\xcf\x11\xe0 and so on", "workbook is damaged", None, None),
    ],
)
def test_a_message_names_the_cause_and_the_argument_that_settles_it(read, text, cause, options, x):
    with pytest.raises(ValueError, match=f"cannot read 'data.csv': .*{cause}"):
        read(text)
    assert options is None or read(text, **options)["x"].tolist() == x


def test_units_in_names_and_degree_signs_in_cells(read):
    data = read("t,theta_rad,Dist cm,v(t),mass_g,a\n0,1,2,3,4,-84.5°\n0.5,1,#¡DIV/0!,3,4,5°\n")
    assert list(data.units.values()) == ["s", "rad", "cm", "", "", "°"]
    assert data["a"].tolist() == [-84.5, 5] and np.isnan(data["dist_cm"][1])
    data["v_cm"] = [300, 300]
    assert data["v"].tolist() == [3, 3] and data.units["v_cm"] == "cm"


def test_a_serial_monitor_s_stamps_time_a_single_number(read):
    data = read("09:00:59.750 -> 5.5\n09:01:00.250 -> -7\n", time=0)
    assert (data.time.tolist(), data["column 2"].tolist()) == ([0, 0.5], [5.5, -7])


def test_a_serial_monitor_s_stamps_are_the_clock_if_there_is_no_other(read):
    data = read("10:00:00.020 -> 0.1,0.2\n10:00:00.040 -> 0.3,0.4\n")
    assert (data.time.tolist(), data["column 3"].tolist()) == ([0, 0.02], [0.2, 0.4])
    assert "Left out: the serial monitor's time stamps" in repr(read(FORMS["Serial Monitor"]))


def test_no_column_is_lost_in_silence(read):
    rows = [f"{i},15%,1.5±0.1,TRUE,{'ovf' if i < 70 else i},,−∞,fine" for i in range(100)]
    with pytest.warns(UserWarning, match="Left out the column 'b'.*Line 2 has '1.5±0.1'") as said:
        data = read("\n".join(["t,a,b,c,d,e,f,remark", *rows]))
    assert len(said) == 1 and repr(data).endswith("Left out: b, remark")
    assert [data[name][99] for name in "acdf"] == [15, 1, 99, -np.inf] and data.units["a"] == "%"
    assert np.isnan(data["d"]).sum() == 70 and np.isnan(data["e"]).all()


@pytest.mark.parametrize("words", ["ERR,ERR", "bumped,table"])
def test_the_rows_go_on_after_a_line_of_words(read, words):
    with pytest.warns(UserWarning, match="Left out as a note: line 4"):
        assert read(f"t,x\n0,1\n1,2\n{words}\n2,3\n3,4\n")["x"].tolist() == [1, 2, 3, 4]
    with pytest.warns(UserWarning, match="Another table starts in line 4"):
        assert read("t,x\n5,1\n6,2\nmean,spread\n1.5,0.7\n")["x"].tolist() == [1, 2]


def test_logger_pro_s_names_symbols_and_units(read):
    data = read("Time\tWater\tAir\nt\tT1\tT2\nmin\t°C\t°C\n\n0\t80\t20\n0.5\t71\t21\n")
    assert data.time.tolist() == [0, 30] and data.names == ["Water", "Air"]
    assert data["T1"].tolist() == [80, 71] and data.units["Air"] == "°C"


def test_vernier_s_data_sets_keep_their_own_clocks(read):
    text = '"Data Set 1:Time(s)","Data Set 1:x(m)","Data Set 2:Time(s)","Data Set 2:x(m)"\n'
    text += "0,1,0,5\n1,2,3,6\n"
    with pytest.raises(ValueError, match="2 runs side by side"):
        read(text)
    assert read(text, time="Data Set 2:Time").time.tolist() == [0, 3]


def test_the_clock_with_a_unit_is_taken(read):
    rows = (f"{1714557600 * 10**9 + 10**7 * i},{i / 100},{i}" for i in range(5))
    assert read("\n".join(["time,seconds_elapsed,z", *rows])).time[1] == 0.01


def test_times_that_may_be_milliseconds_never_pass_as_seconds(read):
    text = "".join(f"t:{20 * i},angle:{np.sin(np.pi * i / 50):.4f}\n" for i in range(400))
    with pytest.warns(UserWarning, match="units={'t': 'ms'}"):
        data = read(text)
    with pytest.raises(ValueError, match="have no unit.*units={'t': 'ms'}"):
        data.period("angle")
    assert read(text, units={"t": "ms"}).period("angle") == pytest.approx(2, rel=1e-4)


def test_an_encoding_can_be_given(read):
    content = "时间(秒),位移(厘米)\n0,1\n1,2\n".encode("gbk")
    with pytest.raises(ValueError, match="garbled, give the encoding="):
        read(content)
    assert units.factor(read(content, encoding="gbk").units["位移"], "m") == 0.01
    for encoding, words in (
        ("utf-8", "can't decode"),
        ("chinese!?x", "such as 'gbk'"),
        (3, "not 3"),
    ):
        with pytest.raises(ValueError, match=words):
            read(content, encoding=encoding)


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_workbooks(tmp_path, kind):
    path, table = tmp_path / f"lab.{kind}", pandas.DataFrame({"t (s)": T, "x (m)": X, "n": 1.125})
    with pandas.ExcelWriter(path) as book:
        pandas.DataFrame({"About": ["A pendulum"]}).to_excel(book, sheet_name="Notes", index=False)
        table.to_excel(book, sheet_name="Sheet1", index=False, startrow=2, startcol=1)
    data = vn.read_csv(path)
    assert (data.time.tolist(), data["x"].tolist(), data["n"][0]) == (T, X, 1.125)
    with pandas.ExcelWriter(path) as book:
        table.to_excel(book, sheet_name="Sheet1", index=False)
        (2 * table).to_excel(book, sheet_name="Sheet2", index=False)
    with pytest.raises(ValueError, match="2 tables.*member='Sheet1'"):
        vn.read_csv(path)
    assert vn.read_csv(path, member="Sheet2").time.tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="member cannot be 'Sheet3'"):
        vn.read_csv(path, member="Sheet3")


def test_a_workbook_with_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="more cells than the limit"):
        vn.read_csv(tmp_path / "far.xlsx")


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_zips(tmp_path):
    path, table = tmp_path / "phone.zip", FORMS["phyphox"]
    zipped(path, {"Raw Data.csv": table, "meta/device.csv": "a,b\n", "meta/time.csv": "t,e\n1,2"})
    assert vn.read_csv(path)["x"].tolist() == X
    with pytest.raises(ValueError, match="2 tables.*member='Gyroscope.csv'"):
        vn.read_csv(zipped(path, {"Gyroscope.csv": table, "Light.csv": "t,x\n0,7\n"}))
    assert vn.read_csv(path, member="Light.csv")["x"].tolist() == [7]
    with pytest.raises(ValueError, match="workbook"):
        vn.read_csv(zipped(tmp_path / "book.xlsx", {"[Content_Types].xml": "<a/>"}))
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(ValueError, match="cannot be unpacked"):
        vn.read_csv(path)


def test_limits(tmp_path, read, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="250,000,001 bytes, and the limit is 250,000,000"):
        vn.read_csv(tmp_path / "big.csv")
    monkeypatch.setattr(sources, "MAX_BYTES", 5000)
    monkeypatch.setattr(sources, "MAX_LINES", 100)
    monkeypatch.setattr("verlet_nb.lab.reading.table.MAX_CELLS", 50)
    with pytest.raises(ValueError, match="unpacked, its 'a.csv' has 40,000 bytes"):
        vn.read_csv(zipped(tmp_path / "small.zip", {"a.csv": "1,2\n" * 10_000}))
    for count, what in ((200, "lines"), (40, "cells")):
        with pytest.raises(ValueError, match=f"more {what} than the limit"):
            read("t,x\n" + "1,2\n" * count)


def test_a_run_from_arrays_or_a_dataframe():
    columns = {"x (cm)": X, "t (ms)": [0, 500, 1000]}
    frame = pandas.DataFrame(columns)
    dated = pandas.DataFrame(
        {"time": pandas.date_range("2024", periods=3, freq="500ms"), "x (cm)": X}
    )
    for given in (columns, frame, frame.set_index("t (ms)"), dated, vn.Run(frame).to_dataframe()):
        data = vn.Run(given)
        assert (data.time.tolist(), data["x"].tolist(), data.units["x"]) == (T, X, "cm")
    assert vn.Run({"x": X}, rate=2).time.tolist() == T
    for bad, words in (
        ({"t": T, "x": [1]}, "one length"),
        ({"t": T, "x": "abc"}, "'x'"),
        (T, "dict"),
    ):
        with pytest.raises((TypeError, ValueError), match=words):
            vn.Run(bad)
