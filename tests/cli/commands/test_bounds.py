from oracles.command import EXAMPLES, ands

from ands_symbolic import load

PENDULUM, WIDE = EXAMPLES / "targets/pendulum.ands", EXAMPLES / "targets/wide.ands"


def test_approximate_writes_a_model_and_a_certificate(tmp_path):
    model, proof = tmp_path / "model.ands", tmp_path / "proof.json"
    asked = ("--box", "-1:1,-1:1", "--time", "-1/2:1", "--error", "1e-2")
    result = ands("approximate", PENDULUM, *asked, "-o", model, "--certificate", proof, "--json")
    assert (result.status, result.json["verdict"]) == (0, "proved")
    assert load(model).states == ("theta", "omega") and load(model).r == len(
        result.json["model"]["A"]
    )
    assert ands("check", proof).status == 0


def test_compress_agrees_with_equiv(tmp_path):
    small = tmp_path / "small.json"
    result = ands("compress", WIDE, "--box", "-2:2", "--error", "1e-3", "-o", small, "--json")
    assert result.status == 0 and load(small).r < 10
    assert ands("equiv", WIDE, small, "--box", "-2:2", "--error", result.json["bound"]).status == 0
    assert ands("equiv", WIDE, small, "--box", "-2:2", "--error", "1e-6").status == 1


def test_a_missed_error_overwrites_nothing(tmp_path):
    model = tmp_path / "model.ands"
    model.write_text("x' = -x + tanh(9x + 4) + tanh(9x - 4)\n")
    (earlier := tmp_path / "earlier.ands").write_text("x' = -x")
    result = ands("compress", model, "--box", "-1:1", "--error", "1e-3", "-o", earlier)
    assert result.status == 3 and "left as it is" in result.err and load(earlier).r == 0


def test_bad_targets_name_the_file_and_the_fix(tmp_path):
    target, asked = tmp_path / "target.ands", ("--box", "-1:1", "--time", 1, "--error", "0.1")
    assert ands("approximate", target, *asked).status == 2
    target.write_text("x' = -k*x^3\n")
    result = ands("approximate", target, *asked)
    assert result.status == 2 and "target.ands" in result.err and "--set k" in result.err
    assert ands("approximate", target, *asked, "--set", "k=2").status == 0
