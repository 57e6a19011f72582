import numpy as np
import pytest

from ands_symbolic import BadInput
from ands_symbolic.formats.trajectories import read_trajectories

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


def test_interleaved_trajectories(read):
    data = read("t,trajectory,x\n0,b,1\n0,a,5\n1,b,2\n2,a,6\n")
    assert [t.tolist() for t in data.times] == [[0, 1], [0, 2]]
    assert [x.tolist() for x in data.values] == [[[1], [2]], [[5], [6]]]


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
    ("t,x\n", "no rows of numbers"),
    ("", "no rows of numbers"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_never_silently_misread(read, text, message):
    with pytest.raises(BadInput, match=f"0.csv: .*{message}"):
        read(text)


def test_files_that_disagree(read):
    with pytest.raises(BadInput, match=r"1\.csv: has the states 'x', 'z'"):
        read(CLEAN, CLEAN.replace("y", "z"))
    with pytest.raises(BadInput, match="the time is in 'ms'"):
        read(CLEAN.replace("t,", "t (s),"), CLEAN.replace("t,", "t (ms),"))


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
