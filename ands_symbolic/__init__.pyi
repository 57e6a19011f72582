from .exact.errors import BadInput as BadInput
from .exact.errors import Undecided as Undecided
from .model.pair import Pair as Pair
from .model.representation import Representation as Representation
from .model.verdict import Verdict as Verdict
