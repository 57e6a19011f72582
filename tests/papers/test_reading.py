"""The reader of claim files loses no claim, names the place of a fault, and runs nothing."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput
from ands_symbolic.papers import markdown, reading
from ands_symbolic.papers.reading import read_paper

GOOD = "```claim\n1 < 2\n```\n\n"
NOTE = "# Note\n\n```ands mu\nx' = -x + tanh(2x)\n```\n\nSo:\n\n```claim\nminimal(mu)\n7 < 5\n```\n"


def claims(text):
    return [(c.line, " ".join(c.claim.text.split())) for c in read_paper(text).claims]


@pytest.mark.parametrize(
    "text",
    [
        NOTE,
        NOTE.replace("\n", "\r\n"),
        NOTE.replace("\n", "\r"),
        NOTE.replace("\n", "  \n"),
        NOTE.rstrip(),
        NOTE.replace("```", "~~~~"),
        NOTE.replace("```claim", "``` Claim first"),
        NOTE.replace("7 < 5", "\t7\xa0< 5  # surely"),
        "".join(f"> {line}\n" for line in NOTE.splitlines()),
        "1. " + NOTE.replace("\n", "\n   "),
    ],
)
def test_a_file_as_people_save_it(text):
    assert claims(text) == [(10, "minimal(mu)"), (11, "7 < 5")]


def test_a_claim_goes_on_while_a_bracket_is_open():
    text = "```claim\n# first\n\nforall(a,  # any (\n  a^2 >= 0)\n1 < 2\n```"
    assert claims(text) == [(4, "forall(a, a^2 >= 0)"), (6, "1 < 2")]


def test_other_code_and_prose_about_claims_are_left_alone():
    prose = "`claim` blocks hold claims.\n'claim' is a word\n\n```python\n1 > 2\n```\n\n"
    quoted = "````markdown\n```claim\n1 > 2\n```\n````\n"
    assert claims(GOOD + prose + quoted) == [(2, "1 < 2")]


@pytest.mark.parametrize(
    "block",
    [
        *(f"```{word}\n7 < 5\n```" for word in ("claims", "cliam", "clam", "{claim}", "claim:")),
        *(f"```{word}\n7 < 5\n```" for word in ("conjecture", "thm", "lema", "Theorem.")),
        *(f"{marks}claim\n7 < 5\n{marks}" for marks in ("``", "`", "'''", "´´´", "’’’", '"""')),
        "```claim\n7 < 5",
        "```claim\n7 < 5\n``",
        "```claim 7 < 5\n1 < 2\n```",
        "```claim 7 < 5```",
        "```claim\n```",
        "```\nclaim\n7 < 5\n```",
        "```\ncount({1}) == 5\n```",
        "    ```claim\n    7 < 5\n    ```",
        "So: ```claim\n7 < 5\n```\n\n```python\n```",
        "```python\nprint()\n\n```claim\n7 < 5\n```",
        "```ands mu\nx' = -x\n\n```claim\n7 < 5\n```",
        "> ```claim\n7 < 5\n> ```",
        "$$\n```claim\n7 < 5\n```\n$$",
        "".join(f"{'>' * 30}{line}\n" for line in ("```claim", "7 < 5", "```")),
    ],
)
def test_a_mistyped_fence_is_an_error_with_its_place(block):
    with pytest.raises(BadInput, match=r"line [5-9], column \d+"):
        read_paper(GOOD + block)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no claim"),
        ("```ands mu\nx' = -x\n```", "no claim"),
        (GOOD + "> ```claim\n>  minimal(nu)\n> ```", "line 6, column 12: nu is not defined"),
        (GOOD + "```claim\nforall(a,\n  a < b)\n```", "line 7, column 7: b is not defined"),
        (GOOD + "```ands mu\n\nx' = -x + )\n```", "line 7, column 11"),
        (GOOD + "```ands\nx' = -x\n```", "line 5, column 1: this model needs a name"),
        (GOOD + "```ands mu\nx' = -x\n```\n" * 2, "line 8, column 1: there is a model mu"),
        (GOOD + "```claim\n__import__('os').getcwd()\n```", "line 6, column"),
        (GOOD + "\n" * markdown.MAX_LINES, "limit"),
        (GOOD + "x" * markdown.MAX_CHARACTERS, "limit"),
        (GOOD * (reading.MAX_BLOCKS + 1), "limit"),
        ("```claim\n" + "1 < 2\n" * (reading.MAX_CLAIMS + 1) + "```", "limit"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_are_named(text, message):
    with pytest.raises(BadInput, match=message):
        read_paper(text)


PIECES = st.sampled_from(
    [
        *"`~\n\r\t >-$#()'\"\\\0\u2028\x0c",
        "```",
        "claim",
        "ands",
        "\n\n",
        "    ",
        "1.",
        "<!--",
        "$$",
    ]
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.text(max_size=3), max_size=12).map("".join), st.booleans())
def test_no_text_around_a_block_hides_its_claim(noise, is_before):
    block = "\n```claim\n7 < 5\n```\n"
    try:
        found = claims(GOOD + (noise + block if is_before else block + noise))
    except BadInput as error:
        assert re.search(r"line \d+, column \d+", str(error))
    else:
        assert "7 < 5" in dict(found).values()


@pytest.mark.parametrize("fence", ["```claim\n", "```\n"])
def test_no_slip_of_one_key_in_a_fence_hides_its_claim(fence):
    before, _, after = ("```claim\n7 < 5\n```\n" + "\n" + GOOD).partition(fence)
    for k in range(len(fence)):
        swapped = fence[:k] + fence[k + 1 : k + 2] + fence[k] + fence[k + 2 :]
        typed = (fence[:k] + key + fence[k + j :] for key in ["", *" `'x1\n"] for j in (0, 1))
        for slip in (swapped, *typed):
            try:
                found = claims(GOOD + before + slip + after)
            except BadInput:
                continue
            assert "7 < 5" in dict(found).values(), slip


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, len(NOTE)), st.integers(0, 3), PIECES), max_size=4))
def test_a_damaged_file_is_read_or_refused(edits):
    text = NOTE
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    try:
        assert read_paper(text).claims
    except BadInput as error:
        assert re.search(r"line \d+|no claim", str(error))
