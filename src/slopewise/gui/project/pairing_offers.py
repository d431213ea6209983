"""The notice bar's buttons for taking columns as uncertainties, or not."""

from collections.abc import Sequence
from functools import partial

from slopewise.document.suggest.pairing import Pair, pair_up
from slopewise.gui.state.model import FitModel
from slopewise.gui.widgets.notice_bar import Offers


def pairing_offers(model: FitModel, pairs: Sequence[Pair]) -> Offers:
    """Return the notice bar's buttons that make or undo these pairings, by their words."""
    with_bars = {column.id for column in model.document.columns if column.uncertainty}
    paired = [pair for pair in pairs if pair.column.id in with_bars]
    unpaired = [pair for pair in pairs if pair.column.id not in with_bars]
    offers = {}
    if paired:
        offers["Undo pairing"] = partial(
            model.apply, "Pairing", partial(pair_up, pairs=paired, undo=True)
        )
    if unpaired:
        offers["Use as error bars"] = partial(
            model.apply, "Pairing", partial(pair_up, pairs=unpaired)
        )
    return offers
