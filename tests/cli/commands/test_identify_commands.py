from oracles.command import EXAMPLES, ands


def test_nds_proves_and_refutes_with_certificates(tmp_path):
    for name, status in (("cancelling_pair.json", 0), ("example2.json", 1)):
        certificate = tmp_path / name
        result = ands("nds", EXAMPLES / name, "--json", "--certificate", certificate)
        assert result.status == status
        assert (result.json["witness"] or {}).get("order") == (1 if status else None)
        assert ands("check", certificate).status == 0


def test_nds_takes_values_and_assumptions(tmp_path):
    pair = tmp_path / "pair.json"
    pair.write_text('{"W": [[0, 0, 1], ["a", 0, 2]], "A": [[0, 2]]}')
    assert ands("nds", pair, "--set", "a=0").status == 0
    assert ands("nds", pair, "--assume", "a < 0", "--json").json["witness"]["values"]["a"][0] == "-"


def test_identify_writes_a_twin_and_suggests_points(tmp_path):
    model, twin, certificate = EXAMPLES / "example12.json", tmp_path / "twin.ands", tmp_path / "c"
    options = ("--suggest", "--json", "-o", twin, "--certificate", certificate)
    result = ands("identify", model, "--from", "-1,1,-1", *options)
    assert (result.status, result.json["dimension"]) == (1, 2)
    assert ands("equiv", model, twin).status == 1
    assert ands("check", certificate).status == 0
    [more] = result.json["suggestion"]
    assert ands("identify", model, "--from", "-1,1,-1", "--from", ",".join(more)).status == 0


def test_identify_refuses_bad_observations():
    model = EXAMPLES / "example12.json"
    for options, message in (((), "--from POINT"), (("--at", "1,2"), "has 2 coordinates")):
        result = ands("identify", model, *options)
        assert result.status == 2 and message in result.err
