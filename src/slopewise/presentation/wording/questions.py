"""A doubt about a formula, as a question with its answers in numbers."""

from slopewise.analysis.questions import Choice, OpenQuestion
from slopewise.maths.formulas.bare_numbers import doubtful
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.formula import written
from slopewise.maths.formulas.unit_info import Certainty, UnitInfo
from slopewise.presentation.wording.rounding import number, with_unit
from slopewise.presentation.wording.sentence import Symbol, sentence, with_numbers

_MOST_VALUES = 4


def question_text(doubt: Doubt, name: str) -> str:
    """Return the question that settles a doubt about the column, result or model called `name`."""
    about, unit = written(doubt.about), doubt.unit
    wanted = next(option.unit for option in doubt.options[::-1] if option.sense is not Sense.PARTLY)
    gives = f"comes out in {unit}" if unit else "has no unit"
    change = f"{unit} to {wanted or 'a plain number'}" if unit else f"to {wanted}"
    return {
        Cause.NUMBER: f"In {name}, does {about} already convert {change}?",
        Cause.NUMBER_UNIT: f"In {name}, which unit does {about} have?",
        Cause.NO_UNIT: f"In {name}, the unit of {about} is not known. Which is it?",
        Cause.OTHER_KIND: (
            f"In {name}, {about} {gives}, which cannot be turned into {wanted or 'a number'}."
        ),
        Cause.TURNS: f"In {name}, does going from {unit} to {wanted or 'a number'} still need 2π?",
        Cause.READING: f"In {name}, is {about} a temperature, or a difference of temperatures?",
        Cause.KELVIN: f"{about} is in {unit}, and {name} is different in kelvin. Which is meant?",
        Cause.ANGLE: f"In {name}, is {about} in degrees or in radians?",
        Cause.LOGARITHM: f"In {name}, in which unit is the logarithm of {about} taken?",
        Cause.ONE: f"In {about}, is the 1 a whole, or 1 {unit}?",
        Cause.EULER: f"In {about}, is e the elementary charge, or 2.718…?",
        Cause.CONSTANT: f"In {name}, is {about} to be fitted, or is it the physical constant?",
        Cause.ORIGIN: f"In {name}, is {about} the value at the start of the data, or at 0?",
    }[doubt.cause]


def hint(doubt: Doubt) -> str:
    """Return what to do if none of the answers to a doubt is the one, or "" if nothing helps."""
    about_units = Cause.NUMBER_UNIT, Cause.NO_UNIT, Cause.OTHER_KIND
    return (
        "Or give each number its unit, as in 4.18[J/(g K)]." if doubt.cause in about_units else ""
    )


def choice_words(choice: Choice) -> str:
    """Return the words of the link that picks this answer to a question."""
    first, *rest = dict.fromkeys(_sense_words(*step) for step in choice.steps)
    return "; ".join([first, *(words[0].lower() + words[1:] for words in rest)])


def choice_values(choice: Choice) -> str:
    """Return the first few values that an answer would give, with their names and units."""
    texts = [
        f"{q.name} = {with_unit(number(float(f'{q.value:.12g}')), q.unit)}"
        for q in choice.values[:_MOST_VALUES]
    ]
    return ", ".join(texts) or "no value"


def advice(question: OpenQuestion) -> str:
    """Return how to answer a question on the command line, which is by rewriting the formula."""
    if question.doubt.cause is Cause.CONSTANT:
        name = question.doubt.about
        return f"Call the parameter something else, or add --constant {name}."
    if question.doubt.cause is Cause.ORIGIN:
        return "Write the model with (x - 2015) or the like for the start, or with (x - 0)."
    ways = (
        f'"{written(choice.steps[-1][1].formula)}" for {choice_values(choice)}'
        for choice in question.choices
    )
    return f"Write {', or '.join(ways)}. {hint(question.doubt)}"


def _sense_words(doubt: Doubt, option: Option) -> str:
    unit = option.unit or "no unit"
    as_typed = "Yes, as I typed it" if doubt.cause is Cause.NUMBER else "As I typed it"
    return {
        Sense.PLAIN: "No, it is a plain number" if doubt.cause is Cause.NUMBER else f"In {unit}",
        Sense.AS_TYPED: f"{as_typed}, in {unit}" if option.unit else as_typed,
        Sense.IN_UNIT: f"In {unit}" if option.unit else "A plain number",
        Sense.PARTLY: "Partly, and Slopewise does the rest",
        Sense.TIMES_TWO_PI: "Yes, put in the 2π",
        Sense.WHOLE_TURNS: "No, count whole turns",
        Sense.AT_START: "At the start, as shown",
        Sense.AT_ZERO: "At 0",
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


def unknown_unit(name: str, unit_info: UnitInfo) -> str:
    """Return why a formula shows no unit, if one of its own numbers is the cause, or else ""."""
    numbers = [n for n in doubtful(unit_info.written) if n.may_have_a_unit]
    if unit_info.certainty is not Certainty.UNKNOWN or not unit_info.unit or not numbers:
        return ""
    return sentence(
        "The unit of {name} is not known, since {number} may have one.",
        name=Symbol(name),
        number=with_numbers(written(numbers[0].tree)),
    )
