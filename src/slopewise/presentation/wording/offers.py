"""The links under a result, for what is likely to be wanted next."""

from slopewise.analysis.analysis import Outcome
from slopewise.analysis.distribution import are_counts
from slopewise.analysis.fitted import Fitted
from slopewise.document import models
from slopewise.presentation.wording.text_line import Deed, Offer


def standing_offers(outcome: Outcome) -> list[Offer]:
    offers, fitted, model = [], outcome.fitted, outcome.fitted.series.model
    if not outcome.why_unsolved:
        offers.append(Offer("+ Calculate", Deed.RESULT))
    if outcome.parameters and not fitted.is_level:
        offers.append(Offer("+ Read off", Deed.READ_OFF))
    if model == models.PLANE:
        offers.append(Offer("Columns…", Deed.MODEL_OPTIONS))
    elif isinstance(model, models.Nonlinear):
        offers.append(Offer("Starting values…", Deed.MODEL_OPTIONS))
    elif isinstance(model, models.Level) and fitted.against_row:
        offers += _distributions(model, fitted)
    return offers


def _distributions(model: models.Level, fitted: Fitted) -> list[Offer]:
    choices = {"With a normal curve": models.Histogram("normal")}
    if are_counts(fitted.y):
        choices["With a Poisson curve"] = models.Histogram("poisson")
    choices["Histogram alone"] = models.Histogram()
    others = {words: other for words, other in choices.items() if other.text != model.text}
    return [Offer(words, Deed.DISTRIBUTION, other) for words, other in others.items()]
