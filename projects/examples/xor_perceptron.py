"""The perceptron fails on exclusive or."""

import numpy as np

from . import Example
from ._learning import trained
from ._xor import rising, xor_table

EXAMPLE = Example(
    "XOR, one layer",
    "Where the perceptron fails",
    "No straight line parts on from off. In Train, press Train and move the slider under Monitor to see it try; "
    "then choose Multilayer network.",
    place=("Plain neural networks", 1),
    build=lambda: trained(xor_table(), "perceptron"),
    thumbnail=lambda: np.array([rising(0.5, 500)]),
)
