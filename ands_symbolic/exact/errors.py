"""The two ways in which a call can fail to answer: the input is wrong, or we are unable."""


class BadInput(ValueError):
    """The input is wrong. The message names the place and the fix."""


class Undecided(Exception):
    """The question is sound but was not settled. Verdicts report it as *unknown*."""


class DependsOnParameters(Undecided):
    """The answer was not shown to be the same for all values of the parameters."""


class TooLarge(Undecided):
    """An exact computation outgrew one of the limits in ``exact.limits``."""


class OutOfTime(Undecided):
    """The time limit passed."""
