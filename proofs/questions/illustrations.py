"""What the tutor's ``example`` works out, by statement or else by section.

Each is a sentence, the name of a call of the engine, and its inputs. Unlike a question's networks,
these come with their answers, so none is shared with a question.
"""

from ands_symbolic.proofs.questions.asking import net

_PAIR = net("0 1 4 -1", "0 2; 3 1"), net("0 1 1 4", "-3 -1; 0 2")
_ORBIT = ("Every element of the group, and what it makes of two hidden units:", "orbit", _PAIR[0])
_DECAY = (
    "A leak and one tanh: from 1/2, this is the state at time 1.",
    "flow",
    net("0 2"),
    "1/2",
    "1",
)

ILLUSTRATIONS: dict[str, tuple[str, ...]] = {
    "2.1": _DECAY,
    "2.2": _DECAY,
    "2.3": _DECAY,
    "3.1": (
        "Solutions exist backwards too: from 1/2, at time -5.",
        "flow",
        net("0 2"),
        "1/2",
        "-5",
    ),
    "3.2": (
        "The hidden unit starts at twice the visible one, and drifts away from that:",
        "nds",
        '{"W": [[0, 0, 1], [1, 0, 2]], "A": [[0, 2]]}',
    ),
    "3.3": (
        "Near 0, the field -3x + 3 tanh(x) is close to -x^3. From 1/2, that target reaches "
        "1/sqrt(6) = 0.408... at time 1, and the network reaches:",
        "flow",
        net("0 3", tau="1/3"),
        "1/2",
        "1",
    ),
    "4.1": ("Different weights can give one field:", "equivalent", *_PAIR),
    "4.2": _ORBIT,
    "4.3": ("A network with a unit to spare:", "minimal", net("0 1 4 -1", "1 -2; -1 2")),
    "4.4": ("Two irreducible networks with one field:", "equivalent", *_PAIR),
    "lemma-4.3": ("Three functions that meet the hypotheses:", "independent", "x", "2x", "x + 1"),
    "comparing": (
        "One weight without a match is enough to tell two fields apart:",
        "equivalent",
        _PAIR[0],
        net("0 1 1 4", "3 1; 0 2"),
    ),
    "cor-4.5": ("An irreducible network:", "minimal", _PAIR[0]),
    "prop-4.6": _ORBIT,
    "theorem-4.7": _ORBIT,
    "5.1": ("An irreducible network is moved into B:", "reduce", _PAIR[0]),
    "5.2": (
        "All four operations, in one network:",
        "reduce",
        net("1 1 0 2 3 4 1", "1 4; 1 0; 0 -1; 1 2; -1 -2"),
    ),
    "6.1": (
        "From (1, 0), y stays at 0, so the weights of tanh(y) are never seen:",
        "identify",
        net("0 2 1; 0 0 1"),
        "1, 0",
    ),
    "6.2": (
        "From (1, 1), the hidden unit stays at 0, so its weights are never seen:",
        "identify",
        net("0 0 0 1; 0 0 0 2", "0 1 -1"),
        "1, 1",
    ),
}
