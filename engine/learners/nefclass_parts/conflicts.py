"""Classifier rules that contradict the user's own."""

from .rule_base import Draft, Examples, RuleBase
from .scaffold import Scaffold


def in_conflict(first: Draft, second: Draft) -> bool:
    """Whether the classes differ while one rule's conditions include all of the other's."""
    ours, theirs = set(first.sets), set(second.sets)
    return first.label != second.label and (ours <= theirs or theirs <= ours)


def settle_conflicts(scaffold: Scaffold, base: RuleBase, examples: Examples) -> RuleBase:
    """Of a user's rule and one in conflict with it, keep the locked one, or else the better performer."""
    rules = base.rules
    pairs = [
        (first, second)
        for first, rule in enumerate(rules)
        if rule.source
        for second, other in enumerate(rules)
        if (second > first or not other.source) and in_conflict(rule, other)
    ]
    if not pairs:
        return base

    def mention(rule: Draft) -> str:
        owner = f"your rule {rule.number}" if rule.source else "a learned rule"
        return f"{owner} ({scaffold.wording(base, rule)})"

    performances = base.performances(examples)
    dropped: set[int] = set()
    for pair in pairs:
        if dropped.intersection(pair):
            continue
        kept, lost = sorted(pair, key=lambda index: (not rules[index].fixed, -performances[index]))
        if rules[lost].fixed:
            outcome = "Both are locked, so both stay."
        else:
            outcome = f"The first stays, as it {'is locked' if rules[kept].fixed else 'performs better'}."
            dropped.add(lost)
            scaffold.given = [rule for rule in scaffold.given if rule.number != rules[lost].number]
        scaffold.note(f"Conflict between {mention(rules[kept])} and {mention(rules[lost])}. {outcome}")
    return base.with_rules([rule for index, rule in enumerate(rules) if index not in dropped])
