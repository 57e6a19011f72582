"""The two ways in which a call can fail to answer: the input is wrong, or we are unable."""


def quoted(value: object, width: int = 60) -> str:
    """The start of a user's value, for a message."""
    try:
        return repr(value)[:width]
    except ValueError:  # Python refuses to write an integer of more than 4,300 digits
        return f"a very long {type(value).__name__}"


class BadInput(ValueError):
    """The input is wrong. The message names the place and the fix."""


class OutsideFamily(BadInput):
    """The model is a smooth system, but no A-NDS."""


class Undecided(Exception):
    """The question is sound but was not settled. Verdicts report it as *unknown*."""


class DependsOnParameters(Undecided):
    """The answer was not shown to be the same for all values of the parameters."""


class TooLarge(Undecided):
    """An exact computation outgrew one of the limits in ``exact.limits``."""


class OutOfTime(Undecided):
    """The time limit passed. No other method is tried after it."""
