"""For each erratum, a short argument that makes the thesis' mistake, for students to find."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArgumentLine:
    says: str
    step: str
    """The step of the erratum that confirms it or, if it is flawed, refutes it."""
    is_flawed: bool = False


@dataclass(frozen=True)
class Argument:
    setting: str
    hint: str
    lines: tuple[ArgumentLine, ...]


def _flaw(says: str) -> ArgumentLine:
    return ArgumentLine(says, "counterexample", is_flawed=True)


def _argument(setting: str, hint: str, *lines: ArgumentLine | tuple[str, str]) -> Argument:
    read = (line if isinstance(line, ArgumentLine) else ArgumentLine(*line) for line in lines)
    return Argument(setting, hint, tuple(read))


ARGUMENTS = {
    "erratum-1": _argument(
        "The hidden units of μ have the arguments 2x + 1 and 3x - 1. Those of μ̃, the other "
        "network of Example 3, have -3x + 1 and 2x + 1. We seek a symmetry that sends μ to μ̃.",
        "Follow the unit with the argument 3x - 1. Which label has it after the exchange?",
        ("Unit 1 of μ is unit 2 of μ̃, and unit 2 of μ is minus unit 1 of μ̃.", "map-tilde"),
        ("Exchanging the units and then flipping unit 2 keeps the A-NDS of μ.", "as-printed"),
        _flaw("Exchanging the units and then flipping unit 2 sends μ to μ̃."),
        ("μ and μ̃ represent the same A-NDS.", "repair"),
    ),
    "erratum-2": _argument(
        "Units 1 and 2 are visible, and the hidden unit 3 starts at 1. Let τ = 1, and let all "
        "weights be 0 but one, which is 1. Do the visible units form a dynamical system?",
        "The visible units can fail to be one only if some visible unit hears the hidden one.",
        ("If that weight is w_11, then u1' = -u1 + tanh(u1) and u2' = -u2.", "as-printed"),
        _flaw("With w_11, the visible units form no dynamical system."),
        ("If that weight is w_13, then u1' = -u1 + tanh(u3) and u2' = -u2.", "as-meant"),
        ("With w_13, the visible units form no dynamical system.", "repair"),
    ),
    "erratum-3": _argument(
        "The network x' = -x + 0.9 is to follow the target x' = -x within ε = 1, at all times "
        "from -T to T, where T = 1.",
        "Solve both equations from x = 0, and go back to the time -1.",
        ("The target has the Lipschitz constant L = 1.", "counterexample"),
        ("The two fields differ by at most δ = 0.9.", "counterexample"),
        ("This δ is less than Lε/exp(LT - 1).", "as-printed"),
        _flaw("So the two flows from the point 0 stay within ε of each other."),
    ),
    "erratum-4": _argument(
        "Let τ = 1/4 and c = 1. Picard's iteration starts from z0 = 0, and each iterate z solves "
        "z' = -y/τ - 2c with z(0) = 0, where y is the iterate before it.",
        "Subtract the two iterates, and compare at t = -1.",
        ("The first iterate is z1 = -2t.", "counterexample"),
        ("The second iterate is z2 = 4t² - 2t.", "counterexample"),
        _flaw("For t < 0, the difference z2 - z1 is at most 2c|t|²/2!."),
    ),
    "erratum-5": _argument(
        "Sign changes and relabellings of r hidden units generate a group. Is it commutative?",
        "Write out the group for the smallest r.",
        ("For r = 2, flipping unit 1 does not commute with exchanging the units.", "repair"),
        _flaw("So the group is not commutative for any r ≥ 1."),
        ("For r = 1, its elements are the identity and the flip of unit 1.", "elements"),
    ),
    "erratum-6": _argument(
        "Let f(x) = (x² - 1)(x² - 4). In a dynamical system, every solution exists at all times.",
        "How long does a solution of x' = x⁴ take to get from 3 to infinity?",
        _flaw("f is smooth, so x' = f(x) is a dynamical system."),
        ("f is positive for all x ≥ 3.", "clock"),
        ("f(x)/(1 + x⁴) lies between -5 and 5.", "bounded"),
        ("x' = f(x)/(1 + x⁴) is a dynamical system with the equilibria ±1 and ±2.", "repair"),
    ),
    "erratum-7": _argument(
        "One unit has the field f(u) = -u/τ + w g(u) + b. How many equilibria can it have?",
        "Think of a bounded g that goes up and down many times.",
        ("For g = tanh and w ≠ 0, f'' vanishes only at u = 0.", "one-inflection"),
        ("So for g = tanh there are at most 3 equilibria.", "repair"),
        _flaw("There are at most 3 for every g that is bounded, smooth and not constant."),
        ("The logistic function is (1 + tanh(u/2))/2.", "logistic"),
    ),
    "erratum-8": _argument(
        "Suppose that the visible units form a dynamical system when the hidden state starts at "
        "h of the visible state, and that Wvh, the weights from hidden to visible, has rank r.",
        "What can the visible units learn of a hidden state that moves where g is flat?",
        ("If g is strictly monotone, the hidden state stays at h of the visible state.", "repair"),
        _flaw("If g is monotone, the hidden state stays at h of the visible state."),
        ("A smooth, bounded, monotone g can be 0 below 0 without being constant.", "activation"),
    ),
    "erratum-9": _argument(
        "A network has one visible unit, and a hidden unit with the argument x. We observe the "
        "trajectory from x = 1. V is the span of the vectors (1, tanh x, tanh x) along it.",
        "Does the field depend on the two weights of tanh x, or only on their sum?",
        ("V has dimension 2, and not 3.", "counterexample"),
        ("So the trajectory does not determine the weights.", "counterexample"),
        _flaw("So the trajectory does not determine the A-NDS."),
        (
            "Weight can move from one unit to the other, and leave the A-NDS as it is.",
            "same-system",
        ),
    ),
}
