import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import equivalent, load, loads

DATA = EXAMPLES / "trajectories.csv"
TRUTH = loads("""
u' = -u/2 + 2*tanh(v) + 3/4*tanh(2u - v + 1/2)
v' = -v/2 - 3/2*tanh(u) + tanh(v) - 1/2*tanh(2u - v + 1/2) + 1/4
""")


def test_the_example_gives_its_model_and_a_picture(tmp_path):
    model, picture = tmp_path / "fit.ands", tmp_path / "fit.png"
    done = ands("learn", DATA, "-o", model, "--plot", picture, "--json")
    assert (done.status, done.json["status"], done.json["r"]) == (0, "fitted", 1)
    assert done.json["residual"] < 1e-6 and "verdict" not in done.json
    assert load(model).states == ("u", "v") and equivalent(load(model), TRUTH).status == "proved"
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_spreadsheet_s_file_gives_the_same_answer(tmp_path):
    saved = tmp_path / "saved.csv"
    text = DATA.read_text().replace(",", ";").replace(".", ",").replace("\n2;0,00", "\n;;;\n2;0,00")
    saved.write_text("Messung 3;;;\n\n" + text, encoding="utf-8-sig", newline="\r\n")
    done = ands("learn", saved, "--hidden", 1)
    assert (done.status, done.out) == (0, ands("learn", DATA, "--hidden", 1).out)
    assert done.err == f"note: {saved}: line 1 was left out as a title\n"


def test_the_answer_names_the_time_and_the_samples_that_were_left_out(tmp_path):
    rows = [f"{k},{20 + 17 * 0.75**k!r}" for k in range(12)]
    rows[3] = f"#{rows[3]}"
    (path := tmp_path / "cooling.csv").write_text("\n".join(["day,T", *rows]))
    assert "--time day" in ands("learn", path).err
    words = ["learn", path, "--time", "day", "--hidden", 0]
    text, data = ands(*words).out, ands(*words, "--json").json
    assert (
        "\nThe time is the column 'day'.\n" in text and "line 5 was left out as a comment" in text
    )
    assert (data["time"], data["samples"]) == ("day", 11)
    assert any("line 5" in warning for warning in data["warnings"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere.csv"], "no such file"),
        ([DATA, "--plot", "fit.txt"], ".png"),
        ([DATA, "--states", "u,w"], "'w'"),
    ],
)
def test_bad_input(words, message):
    done = ands("learn", *words)
    assert done.status == 2 and message in done.err
