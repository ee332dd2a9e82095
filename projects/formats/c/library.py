"""Helpers in C, of which an export takes only those that it uses."""

import re

from .spelling import without_comments

_DEFINED = re.compile(r"#define (\w+)|struct (\w+) \{|static [^(]*?(\w+)\(")


def needed(library: str, code: str, prefix: str) -> list[str]:
    """The definitions that the code needs, in the library's order.

    In a library an empty line parts definitions, each stands after those that it uses, and `@` stands for
    the prefix of the header's constants.
    """
    used, chosen = set(re.findall(r"\w+", without_comments(code))), []
    for definition in reversed(re.split(r"\n\n+(?=\S)", library.strip())):
        bare = without_comments(definition)
        defined = _DEFINED.search(bare)
        assert defined, definition
        if used.intersection(defined.groups()):
            used.update(re.findall(r"(?<![@\w])\w+", bare))
            chosen.append(definition.replace("@", prefix))
    return chosen[::-1]
