"""An operator's habits as Mamdani rules whose sets NEFPROX has tuned."""

from . import Example
from ._fan import fan_curves, fan_table
from ._learning import trained

EXAMPLE = Example(
    "Fan log, tuned",
    "Sets moved by NEFPROX",
    "In Train, press Train and move the slider under Monitor to see the sets leave their even spacing as the error "
    "falls.",
    place=("Learn numbers", 5),
    build=lambda: trained(fan_table(), "nefprox", terms=3, output_terms=5),
    thumbnail=fan_curves,
)
