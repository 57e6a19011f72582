"""Property tests whose cases may be refused, and which must not pass on refusals alone."""

import collections
import functools

from hypothesis import given, settings


def counted(*strategies, examples, at_least):
    """Like ``given``, for a test that returns the kind of each case, which must occur enough.

    The least counts are about half of those seen, so that a change of Hypothesis leaves room.
    """

    def decorate(test):
        def run():
            seen = collections.Counter()

            @settings(max_examples=examples)
            @given(*strategies)
            @functools.wraps(test)
            def tally(*args, **named):
                seen[test(*args, **named)] += 1

            tally()
            assert all(seen[kind] >= count for kind, count in at_least.items()), seen

        return run

    return decorate
