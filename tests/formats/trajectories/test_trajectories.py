from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import strategies as st
from oracles.counting import counted

from ands_symbolic import BadInput
from ands_symbolic.formats.trajectories import csv_file, read_trajectories, reading
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import OutOfTime

CLEAN = "t,x,y\n0,1.5,-2\n0.5,1.25,-0.001\n2,1000.75,3\n"
BODY = CLEAN.partition("\n")[2]
TIMES, VALUES = [0, 0.5, 2], [[1.5, -2], [1.25, -0.001], [1000.75, 3]]


@pytest.fixture
def read(tmp_path):
    def read(*texts, **options):
        paths = [tmp_path / f"{k}.csv" for k in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return read_trajectories(paths, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 't,x,y\n0,"1,5",-2\n"0,5","1,25","-0,001"\n2,"1000,75",3\n',
    "tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "padded": CLEAN.replace(",", " , "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Run 7, 12 May; rig 2,,\nTime,12:00\n\n" + CLEAN,
    "numbers in the title": "gain,2,3\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "comments": "# made by 3, 4\n" + CLEAN + "# the end\n",
    "savetxt": "# " + CLEAN.replace(",", " "),
    "savetxt, commas in the header": "# t,x,y\n" + BODY.replace(",", " "),
    "savetxt, spaces in the header": "# made by me\n# t (s) x [mV] y\n" + BODY,
    "a comment of three words": CLEAN.replace("y\n", "y\n# made by me\n"),
    "R": '"","time","x","y"\n"1",0,1.5,-2\n"2",0.5,1.25,-1e-03\n"3",2,1000.75,3\n',
    "the time as pandas' index": ",x,y\n" + BODY,
    "units": CLEAN.replace("t,x,y", "Time (s),x [mV],y (1/s)"),
    "row of units": CLEAN.replace("y\n", "y\ns,mV,1/s\n"),
    "remarks": "t,x,note,y\n0,1.5,ok,-2\n0.5,1.25,,-0.001\n2,1000.75,see run 2,3\n",
    "a remark of two lines": 't,x,note,y\n0,1.5,"a, b\nc",-2\n0.5,1.25,,-0.001\n2,1000.75,,3',
    "no remarks": CLEAN.replace("y\n", "y,Notes\n"),
    "a number in a remark": CLEAN.replace("y\n", "y,note\n").replace("3\n", "3,18 °C"),
    "inches": 't,x,note,y\n0,1.5,a 5" pipe,-2\n0.5,1.25,a 6" pipe,-0.001\n2,1000.75,,3\n',
    "an open quote at the very end": CLEAN.replace("y\n", "y,note\n").replace(",3\n", ',3,"ok\n'),
    "spaces, and a remark or none": "t x y note\n0 1.5 -2 ok\n0.5 1.25 -0.001\n2 1000.75 3\n",
    "a rule of hashes": CLEAN.replace("\n0.5", "\n########,,\n0.5"),
    "spaces, and a comment with numbers": CLEAN.replace(",", " ").replace("\n2", "\n# run 2\n2"),
    "a comment that explains the header": CLEAN.replace("y\n", "y\n# time, place, speed\n"),
    "a unit called T": CLEAN.replace("y\n", "y\ns,T,V\n"),
    "a label called T": "run,t,x,y\nT,0,1.5,-2\nT,0.5,1.25,-0.001\nT,2,1000.75,3\n",
    "row numbers under #": "#,t,x,y\n1,0,1.5,-2\n2,0.5,1.25,-0.001\n3,2,1000.75,3\n",
    "samples called #1": "tube,t,x,y\n#1,0,1.5,-2\n#2,0.5,1.25,-0.001\n#3,2,1000.75,3\n",
    "days of the week": "day,t,x,y\nMon,0,1.5,-2\nMon,0.5,1.25,-0.001\nTue,2,1000.75,3\n",
    "minus sign": CLEAN.replace("-", "−"),
    "pandas": ",t,x,y\n0,0,1.5,-2\n1,0.5,1.25,-1e-3\n2,2,1000.75,3\n",
    "time last": "x,y,time\n1.5,-2,0\n1.25,-0.001,0.5\n1000.75,3,2\n",
    "newest first": "t,x,y\n2,1000.75,3\n0.5,1.25,-0.001\n0,1.5,-2\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_as_people_save_it(read, text):
    data = read(text)
    assert data.states == ("x", "y")
    assert [t.tolist() for t in data.times] == [TIMES]
    assert [x.tolist() for x in data.values] == [VALUES]


def test_without_a_header_the_time_comes_first(read):
    data = read(CLEAN.partition("\n")[2])
    assert (data.states, data.values[0].tolist()) == (("x1", "x2"), VALUES)


@pytest.mark.parametrize(("header", "states"), [("0,1", ("x0", "x1")), ('"1","2"', ("x1", "x2"))])
def test_numbered_columns(read, header, states):
    data = read(f"time,{header}\n{BODY}")
    assert (data.states, data.values[0].tolist()) == (states, VALUES)


def test_settings_and_row_numbers_are_no_states(read):
    text = "index,t,x,heat\n" + "".join(f"{k},{k / 2},{k * k},37\n" for k in range(8))
    data = read(text)
    assert (data.states, data.values[0].shape) == (("x",), (8, 1))
    assert data.ignored == {"index": "only counts the rows", "heat": "never changes"}
    assert read(text, states="x,heat").states == ("x", "heat")
    assert read(text, text.replace("37", "38")).states == ("x", "heat")


@pytest.mark.parametrize("heading", ["Unnamed: 0", "index"])
def test_row_numbers_with_gaps_are_no_state(read, heading):
    data = read(f"{heading},t,x\n0,0,1\n1,0.5,3\n7,1,2\n")
    assert (data.states, data.ignored) == (("x",), {heading: "only counts the rows"})


def test_interleaved_trajectories(read):
    data = read("t,trajectory,x\n0,b,1\n0,a,5\n1,b,2\n2,a,6\n")
    assert [t.tolist() for t in data.times] == [[0, 1], [0, 2]]
    assert [x.tolist() for x in data.values] == [[[1], [2]], [[5], [6]]]


@pytest.mark.parametrize("mark", ["#", "# ", "%", "#run"])
@pytest.mark.parametrize("header", ["run,t,x", "# run,t,x", "A title\n# made by me\nrun,t,x"])
def test_labels_that_start_like_comments(read, header, mark):
    data = read(f"{header}\n{mark}1,0,1\n{mark}1,1,3\n# the second\n{mark}2,0,5\n{mark}2,2,4\n")
    assert [t.tolist() for t in data.times] == [[0, 1], [0, 2]]
    assert [x.tolist() for x in data.values] == [[[1], [3]], [[5], [4]]]


def test_every_other_line_is_accounted_for(read):
    data = read("Run 7\ngain,2,3\nt,x\ns,mV\n0,1\n\n# cold\n#1,9\n2,3\n% 3,9\n4,5\n")
    assert data.times[0].tolist() == [0, 2, 4]
    assert [(x.role, x.lines, x.hold_numbers) for x in data.skipped] == [
        ("title", (1,), False),
        ("title", (2,), True),
        ("units", (4,), False),
        ("comment", (7,), False),
        ("comment", (8, 10), True),
    ]


CELLS = st.sampled_from(
    ['"', '"a', 'a"', '"a,b"', "#", "#1", "%", "####", "#N/A", "", "t", "T", "-"]
)


@counted(
    st.permutations(["run", "t", "x", "note"]),
    st.sampled_from(",; \t"),
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), CELLS), max_size=3),
    examples=300,
    at_least={"whole": 40, "rows left out": 3, "refused": 100},
)
def test_no_slip_loses_a_row_in_silence(header, delimiter, slips):
    rows = [{"run": "A", "t": f"{k}.5", "x": f"{k * k}.25", "note": "ok"} for k in range(6)]
    for row, column, cell in slips:
        rows[row][header[column]] = cell
    lines = [header, *([row[name] for name in header] for row in rows)]
    try:
        data = csv_file.from_csv("\n".join(map(delimiter.join, lines)), "", None, None)
    except BadInput:
        return "refused"
    samples = {
        (t, x)
        for ts, xs in zip(data.times, data.values, strict=True)
        for t, (x,) in zip(ts, xs, strict=True)
    }
    left_out = {line - 2 for skipped in data.skipped for line in skipped.lines}
    assert samples == {(k + 0.5, k * k + 0.25) for k in range(6) if k not in left_out}
    return "rows left out" if left_out else "whole"


@pytest.mark.parametrize(
    ("header", "options", "time", "states"),
    [
        ("day,T,V", {"time": "day"}, "day", ("T", "V")),
        ("day,t,V", {"time": "day"}, "day", ("t", "V")),
        ("time,T,V", {}, "time", ("T", "V")),
        ("t,day,V", {"time": "t"}, "t", ("V",)),
        ("t,day,V", {"states": "day,V"}, "t", ("day", "V")),
        ("T,P,V", {"time": "T"}, "T", ("P", "V")),
        ("t,cells per day,V", {}, "t", ("cells_per_day", "V")),
    ],
)
def test_the_time_column(read, header, options, time, states):
    data = read(f"{header}\n0,20,1\n1,21,5\n3,25,2\n", **options)
    assert (data.time_columns, data.states) == ((time,), states)
    assert data.times[0].tolist() == [0, 1, 3]


@pytest.mark.parametrize(
    ("text", "states", "option"),
    [
        ("day,T,V\n0,20,1\n1,21,5\n", None, "day"),
        ("day,T,V\n0,20,1\n1,21,5\n", "V", "day"),
        ("day,T,V\n0,20,1\n1,21,5\n", "T,V", "day"),
        ("day,t,V\n0,20,1\n1,21,5\n", None, "day"),
        ("T,V,Hours\n20,1,0\n21,0,1\n", None, "Hours"),
        ("dpi,T,V\n0,20,1\n1,21,0\n", None, "dpi"),
        ("T,V,dpi\n20,1,0\n21,0,1\n", None, "T"),
        ("T,V\n21,1\n20,0\n", None, "T"),
        ("T (K),V\n20,1\n21,0\n", None, "T"),
        ("T,V\n°C,l\n20,1\n21,0\n", None, "T"),
        ("t,time,V\n0,0,1\n1,60,0\n", None, "t"),
        ("age,time_constant,V\n0,1,1\n1,2,0\n", None, "age"),
        (",day,V\n0.5,1,1\n1.5,2,0\n", None, "day"),
    ],
)
def test_a_header_that_leaves_the_time_in_doubt(read, text, states, option):
    with pytest.raises(BadInput, match=f"cannot tell which .* is the time.* --time {option}$"):
        read(text, states=states)


@pytest.mark.parametrize("text", ["T,X,Y\n0,2,1\n1,1,1", "Time course\nT(s) X Y\n0 2 1\n1 1 1"])
def test_a_capital_t_where_nothing_else_could_be_the_time(read, text):
    data = read(text)
    assert (data.states, data.times[0].tolist()) == (("X", "Y"), [0, 1])


def test_files_are_matched_by_column_name(read):
    data = read(CLEAN, "y;t;x\n7;0;8\n9;1;10\n")
    assert data.values[1].tolist() == [[8, 7], [10, 9]]


def test_columns_can_be_named(read):
    data = read("day,note,T,prey count\n0,fine,20,1\n1,,21,2\n", time="day", states="prey count,T")
    assert (data.states, data.values[0].tolist()) == (("prey_count", "T"), [[1, 20], [2, 21]])
    assert read("T,t\n20,0\n21,1\n").states == ("T",)


REFUSED = [
    (CLEAN.replace("1.25", gap), "line 3, column 'x': the value is missing")
    for gap in ("", "NaN", "NA", "#N/A", "-")
] + [
    ("t,x,y\n0,,\n1,2,3\n2,3,4\n", "line 2.*missing"),
    ("t,x,y\n#N/A,1,1\n1,2,3\n2,3,4\n", "line 2.*missing"),
    ("t,x\n0,1\n1,2\n2\n", "line 4.*missing"),
    ("t,x,y\n0,1,NaN\n1,2,NaN\n", "line 2.*missing"),
    ("0,\n1,2\n2,3\n", "line 1.*missing"),
    ("0,,\n1,2,3\n2,3,4\n", "line 1.*missing"),
    (CLEAN.replace("1.25", "1e999"), "line 3.*not a finite number"),
    (CLEAN.replace("1.25", "1_25"), "line 3.*not a finite number"),
    (CLEAN + "Total,1,2\n", "line 5.*'Total'"),
    (CLEAN + "1,0,0\n", "line 5: the time 1 is earlier than 2"),
    (CLEAN + "\n" + CLEAN.partition("\n")[2], 'line 6.*column called "trajectory"'),
    (CLEAN + "2,0,0\n", "line 5: the time 2 repeats that of line 4"),
    (CLEAN.replace(".", ","), "line 2 has 4 cells.*decimal commas"),
    (CLEAN.replace("1000.75", '"1,000.75"'), "line 4.*thousands separators"),
    ("t;x\n0;1,5\n1;1.250\n", "both commas"),
    ("t;x\n0;1,500\n1;2,250\n", "decimals or thousands"),
    ("time,x\n2024-01-02,1\n2024-01-03,2\n", "line 2.*date"),
    ("x,y\n0,1\n1,2\n", "which of the columns 'x', 'y' is the time"),
    ("# x,day\n0,1\n1,2\n", "which of the columns 'x', 'day' is the time"),
    (",x,y\n0,1,1\n1,2,2\n", "which of the columns '', 'x', 'y' is the time"),
    ("t,x,x\n0,1,1\n1,2,2\n", "same name"),
    ("t,x,\n0,1,1\n1,2,2\n", "no heading"),
    ("run,t,x\n1,0,1\n,1,2\n", "line 3 does not say which trajectory"),
    ("run,t,x\n1,0,1\n1,1,2\n2,0,1\n", "line 4 is the only sample"),
    ('t,x,note\n0,1,"cold\n1,2,\n2,3,\n', 'line 2 has an unclosed "'),
    ('t,x,note\n0,1,\n1,2,"\n2,3,"\n3,4,\n', 'line 3 has an unclosed "'),
    ('t,note,x\n0,,1\n1,"a,2\n2,"b,3\n3,,4\n', 'line 3 has an unclosed "'),
    ('note t x\nok 0 1\n"a 1 2\n"b 2 3\nok 3 4\n', 'line 3 has an unclosed "'),
    ('t,x,note\n0,1,"a\n' + "1,2,\n" * 30_000, 'line 2: .* unclosed "'),
    ("t,x\n0,1\n####,2\n2,3\n", "line 3.*did not fit"),
    ("t x\n0 1\n#### 2\n2 3\n", "line 3.*did not fit"),
    ("t,x\n####,####\n1,2\n2,3\n", "line 2.*did not fit"),
    ("####,1\n1,2\n2,3\n", "line 1.*did not fit"),
    ("t,x,y\n0,1,###\n1,2,###\n", "line 2.*did not fit"),
    ("t;x\n0;1\n#WERT!;2\n2;3\n", "line 3.*'#WERT!'"),
    ("t,x\n0,1\n#SPILL!,#SPILL!\n2,3\n", "line 3.*'#SPILL!'"),
    ("t,x\ninf,inf\n1,2\n2,3\n", "line 2.*'inf'"),
    ("t,x,y\n0,1,<0.1\n1,2,<0.1\n", "line 2.*'<0.1'"),
    ("run,t,x\n#1,0,1\n#1,1,2\ncontrol,0,1\ncontrol,1,3\n", "line 2 .*a sample or a comment"),
    ("run,t,x\n1,0,1\n1,1,2\n#2,0,1\n#2,1,3\n", "line 4 .*a sample or a comment"),
    ("note,t,x\nok,0,1\n% low,1,2\nok,2,3\n", "line 3 .*a sample or a comment"),
    ("run,t,x\n#1,0,1\n#1,1,?\n#1,2,3\n", "line 3.*missing"),
    ("NA,5\nNA,6\n1,2\n2,3\n", "line 1.*missing"),
    ("#1,0,1\n#1,1,2\n", "but in comments"),
    ("0,1,2\n0.5,1.0,3.5\n1.0,2.5,4.5\n", "line 1 may be a sample, or number the columns"),
    ("t,x" + "," * 20_000 + "\n1,2" * 3000, "far shorter than the 20,002 columns"),
    (CLEAN + CLEAN, "line 5 repeats the header"),
    ("t,x\n", "no rows of numbers"),
    ("", "no rows of numbers"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=lambda text: text[:40])
def test_never_silently_misread(read, text, message):
    with pytest.raises(BadInput, match=f"0.csv: .*{message}"):
        read(text)


def test_files_that_disagree(read):
    with pytest.raises(BadInput, match=r"1\.csv: has the states 'x', 'z'"):
        read(CLEAN, CLEAN.replace("y", "z"))
    with pytest.raises(BadInput, match="the time is in 'ms'"):
        read(CLEAN.replace("t,", "t (s),"), CLEAN.replace("t,", "t (ms),"))


@pytest.mark.parametrize(
    "texts",
    [
        ["time_s,x\n0,1\n1,2", "time_ms,x\n0,1\n1,2"],
        ["t,x\ns,V\n0,1\n1,2", "t,x\n[ms],V\n0,1\n1,2"],
        ["t,x\n0,1\n1,2", "t (s),x\n0,1\n1,2", "t (ms),x\n0,1\n1,2"],
    ],
)
def test_other_ways_to_state_different_units(read, texts):
    with pytest.raises(BadInput, match="the time is in 'ms'"):
        read(*texts)


def test_spaces_do_not_show_which_cell_is_absent(read):
    with pytest.raises(BadInput, match="line 3 has 2 cells"):
        read("t x y\n0 1 7\n1   8\n2 3 9\n", states="x")


def test_too_many_rows_are_refused_before_any_is_parsed(read, monkeypatch):
    monkeypatch.setattr(reading, "from_csv", None)
    half = "t,x\n" + "0,1\n" * 1_020_000
    with pytest.raises(BadInput, match="more than 2,000,000 samples"):
        read(half, half)


def test_a_time_limit_stops_the_reading(read):
    with pytest.raises(OutOfTime), Budget(1e-9).enforced():
        read(CLEAN)


def test_arrays():
    pair = (TIMES, VALUES)
    assert len(read_trajectories(pair).times) == 1
    assert len(read_trajectories((pair, pair)).times) == 2
    assert read_trajectories((np.arange(3), np.ones(3))).values[0].shape == (3, 1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((TIMES, np.transpose(VALUES)), "one row for each time"),
        ((TIMES, [1, np.nan, 2]), "index 1 has a missing"),
        ((TIMES, np.ma.masked_equal([1, -999, 2], -999)), "index 1 has a missing"),
        ((TIMES, [1, 1j, 2]), "real states"),
        (([0, 2, 1], VALUES), "index 2: the time 1 is earlier"),
        ((np.arange(3).astype("datetime64[s]"), VALUES), "real states"),
        (np.ones((5, 3)), "a pair"),
        ([], "a pair"),
        ([1, 2], "a pair"),
    ],
)
def test_bad_arrays(data, message):
    with pytest.raises(BadInput, match=message):
        read_trajectories(data)


def test_tensors_that_record_gradients_are_read():
    class Tensor:
        """Like PyTorch's, it gives NumPy nothing until it is detached."""

        def __array__(self, dtype=None, copy=None):
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

        def detach(self):
            plain = SimpleNamespace(is_floating_point=bool, numpy=lambda: np.array([3, 4]))
            return SimpleNamespace(cpu=lambda: plain)

    assert read_trajectories(([0, 1], Tensor())).values[0].tolist() == [[3], [4]]
