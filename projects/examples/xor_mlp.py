"""A hidden layer solves exclusive or."""

import numpy as np

from . import Example
from ._learning import trained
from ._xor import rising, xor_table

EXAMPLE = Example(
    "XOR, hidden layer",
    "A multilayer network succeeds",
    "Drag the probe and watch the hidden units. In Train, choose another activation, press Train, and step through "
    "the descent under Monitor.",
    place=("Plain neural networks", 2),
    build=lambda: trained(xor_table(), "mlp", hidden=3),
    thumbnail=lambda: np.array([rising(0.3, 12), 1 - rising(0.7, 12)]),
)
