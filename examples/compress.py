"""Shrink a rank-one network of 512 units, with a proved bound on how far its field moves."""

import numpy as np

from ands_symbolic import Representation, compress, within

random = np.random.default_rng(0)
A = random.normal(0, 2, (512, 2))
outgoing = (A[:, 1] / 2 + random.normal(size=512)) / 512
network = Representation(np.array([[0, 0, *outgoing]]), A)

small = compress(network, box="-1.5:1.5", error="1e-4")
print(small)
# The bound says nothing outside its box.
print(within(network, small.model, box="-5:5", error="1e-4"))
