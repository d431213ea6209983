"""A doubt about a formula, as a question with its answers in numbers."""

from slopewise.analysis.questions import Choice, OpenQuestion
from slopewise.maths.formulas.bare_numbers import doubtful
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.formula import written
from slopewise.maths.formulas.meaning import Certainty, Meaning
from slopewise.presentation.rounding import number, with_unit

_MOST_VALUES = 4


def question_text(doubt: Doubt, name: str) -> str:
    """`name` is that of the column, result or model."""
    about, unit, wanted = written(doubt.about), doubt.unit, doubt.options[-1].unit
    gives = f"comes out in {unit}" if unit else "has no unit"
    if doubt.cause is Cause.NUMBER and doubt.options[0].sense is Sense.IN_SI:
        return f"In {name}, which unit does {about} have?"
    if doubt.cause is Cause.NUMBER and doubt.options[0].sense is Sense.PLAIN:
        change = f"{unit or 'a plain number'} to {wanted or 'a plain number'}"
        return f"In {name}, does {about} already convert {change}?"
    other_kind = f"In {name}, {about} {gives}, which cannot be turned into {wanted or 'a number'}."
    return {
        Cause.NO_UNIT: f"In {name}, the unit of {about} is not known. Which is it?",
        Cause.TURNS: f"In {name}, does going from {unit} to {wanted} still need its 2π?",
        Cause.READING: f"In {name}, is {about} a temperature, or a difference of temperatures?",
        Cause.KELVIN: f"{about} is in {unit}, and {name} is different in kelvin. Which is meant?",
        Cause.ANGLE: f"In {name}, is {about} in degrees or in radians?",
        Cause.ONE: f"In {about}, is the 1 a whole, or 1 {unit}?",
        Cause.EULER: f"In {about}, is e the elementary charge, or 2.718…?",
        Cause.CONSTANT: f"In {name}, is {about} to be fitted, or is it the physical constant?",
    }.get(doubt.cause, other_kind)


def choice_words(choice: Choice) -> str:
    return "; ".join(dict.fromkeys(_sense_words(*step) for step in choice.steps))


def choice_values(choice: Choice) -> str:
    texts = [
        f"{q.name} = {with_unit(number(float(f'{q.value:.12g}')), q.unit)}"
        for q in choice.values[:_MOST_VALUES]
    ]
    return ", ".join(texts) or "no value"


def advice(question: OpenQuestion) -> str:
    """For the command line, where an answer is given by how the formula is written."""
    if question.doubt.cause is Cause.CONSTANT:
        name = question.doubt.about
        return f"Call the parameter something else, or add --constant {name}."
    ways = (
        f'"{written(choice.steps[-1][1].formula)}" for {choice_values(choice)}'
        for choice in question.choices
    )
    return f"Write {', or '.join(ways)}."


def _sense_words(doubt: Doubt, option: Option) -> str:
    unit = option.unit or "no unit"
    plain = "No, it is a plain number" if doubt.cause is Cause.NUMBER else f"It is in {unit}"
    return {
        Sense.PLAIN: plain if option.unit or doubt.cause is Cause.NUMBER else "A plain number",
        Sense.AS_TYPED: f"As I typed it, in {unit}" if option.unit else "As I typed it",
        Sense.IN_SI: f"SI units ({unit})",
        Sense.TIMES_TWO_PI: "Yes, put in the 2π",
        Sense.READING: "A temperature",
        Sense.DIFFERENCE: "A difference",
        Sense.KELVIN: "Kelvin",
        Sense.ON_ITS_SCALE: f"{doubt.unit}, as typed",
        Sense.DEGREES: "Degrees",
        Sense.RADIANS: "Radians",
        Sense.WHOLE: "A whole",
        Sense.EULER: "2.718…",
        Sense.CONSTANT: "The physical constant",
        Sense.PARAMETER: "Fit it",
    }[option.sense]


def unknown_unit(name: str, meaning: Meaning) -> str:
    """Why a formula shows no unit, if one of its own numbers is the cause."""
    numbers = [n for n in doubtful(meaning.written) if n.may_have_a_unit]
    if meaning.certainty is not Certainty.UNKNOWN or not meaning.unit or not numbers:
        return ""
    return f"The unit of {name} is not known, since {written(numbers[0].tree)} may have one."
