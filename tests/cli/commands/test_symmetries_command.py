from oracles.command import EXAMPLES, ands

from ands_symbolic import Change, disguise, load, symmetries


def test_the_command_gives_what_python_does(tmp_path):
    source, saved = EXAMPLES / "example12.json", tmp_path / "c.json"
    done, found = (
        ands("symmetries", source, "--json", "--certificate", saved),
        symmetries(load(source)),
    )
    assert (done.status, done.json["order"], done.json) == (0, 6, found.to_json())
    assert tuple(Change(**data) for data in done.json["generators"]) == found.generators
    assert ands("check", saved).status == 0


def test_parameters_and_infinite_families(tmp_path):
    path = tmp_path / "m.ands"
    path.write_text("x' = -x + w*tanh(x)\n")
    assert ands("symmetries", path).status == 2
    assert ands("symmetries", path, "--set", "w=2", "--json").json["order"] == 2
    linear = ands("symmetries", path, "--set", "w=0", "--json").json
    assert (linear["order"], linear["family"]["P"]) == (None, [["t1 + 1"]])


def test_a_disguise_up_to_a_change_is_seen_through(tmp_path):
    source, target = EXAMPLES / "beer_oscillator.ands", tmp_path / "d.json"
    both = ("--up-to", "coordinates", "--up-to", "time")
    assert ands("disguise", source, *both, "-o", target).status == 0
    assert load(target) == disguise(load(source), up_to=["coordinates", "time"])
    assert ands("equiv", source, target, *both).status == 0
    assert ands("equiv", source, target, *both[:2]).status == 1
    assert ands("disguise", source, "--up-to", "space").status == 2
