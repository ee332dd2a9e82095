"""Rules, terms and numbers in the user's own words."""

import math
from collections import Counter

from .model import Compound, Condition, Consequent, Rule, System, Variable
from .operators import Hedge
from .shapes import CategorySet, Formula, Polynomial, Singleton


def number(value: float, digits: int = 4) -> str:
    """A number for reading: a few significant digits, and no exponent for everyday sizes."""
    if math.isnan(value):
        return "missing"
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value + 0.0:.{digits}g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("s", "x")) else "s")


def term_name(variable: Variable, index: int) -> str:
    """A term's name; for one without, its categories with their degrees, or its position."""
    term = variable.terms[index]
    if term.name:
        return term.name
    if isinstance(term.shape, CategorySet):
        members = [
            category if degree > 0.995 else f"{category}: {degree:.2f}"
            for category, degree in zip(variable.categories, term.shape.degrees, strict=True)
            if degree >= 0.005
        ]
        return (
            members[0]
            if len(members) == 1 and max(term.shape.degrees) == 1
            else "{" + ", ".join(members) + "}"
        )
    return f"term {index + 1}"


def hedge_words(hedges: tuple[Hedge, ...]) -> str:
    return "".join(f"{hedge} " if isinstance(hedge, str) else f"power {hedge:g} " for hedge in hedges)


def condition_text(system: System, condition: Condition) -> str:
    variable = system.variable_of(condition)
    if "any" in condition.hedges:
        return f"{variable.name} is {hedge_words(condition.hedges[: condition.hedges.index('any')])}any"
    return f"{variable.name} is {hedge_words(condition.hedges)}{term_name(variable, condition.term)}"


def antecedent_text(system: System, part: Condition | Compound, nested: bool = False) -> str:
    if isinstance(part, Condition):
        return condition_text(system, part)
    if part.connective == "not":
        return f"NOT ({antecedent_text(system, part.parts[0])})"
    text = f" {part.connective.upper()} ".join(antecedent_text(system, inner, True) for inner in part.parts)
    return f"({text})" if nested and len(part.parts) > 1 else text or "anything"


def equation(system: System, polynomial: Polynomial, digits: int = 4) -> str:
    """The right-hand side of a Sugeno consequent."""

    def signed(value: float) -> str:
        return f" {'-' if value < 0 else '+'} {number(abs(value), digits)}"

    def factor(index: int, power: int) -> str:
        name = system.inputs[index].name
        if polynomial.centres and polynomial.centres[index]:
            name = f"({name}{signed(-polynomial.centres[index])})"
        return name if power == 1 else f"{name}^{power}"

    text = number(polynomial.constant, digits)
    for monomial in polynomial.monomials:
        factors = "".join(f"·{factor(*entry)}" for entry in Counter(monomial.inputs).items())
        text += signed(monomial.coefficient) + factors
    for part in polynomial.offsets:
        variable = system.inputs[part.input]
        for category, offset in zip(variable.categories, part.offsets, strict=True):
            text += f"{signed(offset)}·[{variable.name} is {category}]" if offset else ""
    return text


def consequent_text(system: System, consequent: Consequent) -> str:
    output = system.outputs[consequent.output]
    term = output.terms[consequent.term]
    match term.shape:
        case Polynomial() as polynomial:
            return f"{output.name} = {equation(system, polynomial)}"
        case Formula(text=text):
            return f"{output.name} = {text}"
        case Singleton(value=value) if term.private or not term.name:
            return f"{output.name} = {number(value)}"
    hedges = hedge_words(consequent.hedges) + ("not " if consequent.negated else "")
    return f"{output.name} is {hedges}{term_name(output, consequent.term)}"


def sentence(system: System, rule: Rule) -> str:
    consequents = " AND ".join(consequent_text(system, consequent) for consequent in rule.consequents)
    weight = "" if rule.weight == 1 else f" WITH {number(rule.weight)}"
    return f"IF {antecedent_text(system, rule.antecedent)} THEN {consequents or 'nothing'}{weight}"


def sentences(system: System) -> list[str]:
    return [sentence(system, rule) for rule in system.rules]
