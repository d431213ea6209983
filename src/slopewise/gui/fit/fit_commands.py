"""Commands that act on the chosen series: what is fitted, how, and what is asked of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from slopewise.analysis.analysis import analyse
from slopewise.analysis.fits.shared_axes import placements
from slopewise.document.edits import series as edits
from slopewise.document.edits.constants import set_conventions
from slopewise.document.edits.graphs import add_next_series, set_limits
from slopewise.document.edits.unknowns import add_unknowns
from slopewise.document.model import models
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS, Limits
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Comparison
from slopewise.errors import Problem
from slopewise.gui.forms.form import Form
from slopewise.gui.forms.name_form import ask_name
from slopewise.gui.results.result_forms import edit_read_off, edit_result
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id
from slopewise.presentation.scene.axes import extent_of
from slopewise.presentation.wording.rounding import counted
from slopewise.structs import replace


class FitCommands:
    def __init__(self, space: Workspace, constants: Callable[[QWidget], None]) -> None:
        """Set up the commands. `constants` opens the form of constants over another form."""
        self._space, self._constants = space, constants
        self._model, self._selection, self._notices = space.model, space.selection, space.notices

    def commands(self) -> list[Command]:
        selection = self._selection
        return [
            Command(Id.CALCULATE, "&Calculate a result…", self._result, ("Ctrl+R",)),
            Command(Id.READ_OFF, "Read &off a value…", self._read_off, ("Ctrl+D",)),
            Command(Id.UNKNOWNS, "Read off a list of &unknowns", self._unknowns),
            Command(
                Id.WEIGHTS,
                "&Weight by the error bars",
                self._toggle_weights,
                checked=lambda: selection.outcome.fitted.weighting.method != "ordinary",
            ),
            Command(
                Id.STARTS,
                "Starting &values…",
                self._model_options,
                enabled=lambda: isinstance(selection.series.model, models.Nonlinear),
            ),
            self._line_command(Id.EXTREMES, "St&eepest and shallowest lines", "extremes"),
            self._line_command(Id.PAIRWISE, "Average of &pairwise slopes", "pairwise"),
            self._line_command(Id.ABSOLUTE, "Least &absolute deviations", "absolute"),
            Command(
                Id.OWN_LINE,
                "&Try your own line",
                self._toggle_trial,
                ("Ctrl+T",),
                checked=lambda: bool(selection.trial),
            ),
            Command(
                Id.ADD_SERIES, "Add a &series", partial(self._apply, "Add series", add_next_series)
            ),
            Command(Id.BINS, "Bins…", self._bins),
            Command(Id.DISTRIBUTION, "Choose model", self._choose_distribution),
            Command(
                Id.LONE_COLUMN,
                "Mean and histogram",
                partial(self._apply, "Choose model", edits.show_lone_column),
            ),
            Command(Id.ZOOM_TO_RANGE, "Zoom to the range", self._zoom_to_range),
            Command(Id.SHOW_ALL, "Show all", partial(self._set_x_limits, NO_LIMITS)),
            Command(Id.PUT_ROWS_BACK, "Put rows back", self._put_rows_back),
            Command(Id.USE_END_BARS, "Use the first and last bars only", self._use_end_bars),
            Command(Id.WRITE_ABOUT_ZERO, "Write about 0", self._write_about_zero),
            Command(Id.RENAME_SERIES, "Name t&his series…", self._rename),
            Command(
                Id.REMOVE_SERIES,
                "Re&move this series",
                partial(self._apply, "Remove series", edits.remove_series),
                enabled=lambda: len(self._model.document.series_on(selection.graph.id)) > 1,
            ),
        ]

    def choose_model(self, model: models.Model) -> None:
        """Give the chosen series this model. For a plane or a formula, a form opens first."""
        current = self._selection.series.model
        if isinstance(model, models.Custom) and isinstance(current, models.Custom):
            self._model_options()
        elif isinstance(model, models.Custom | models.Plane):
            self._model_options(model)
        elif isinstance(model, models.Histogram):
            self._apply("Choose model", partial(edits.choose_distribution, model=model))
        elif model.text != current.text or current == models.Mean(unasked=True):
            self._apply("Choose model", partial(edits.choose_model, model=model))

    def _apply(self, step: str, edit: Callable[[Document, int], Document]) -> None:
        """An edit of the chosen series."""
        self._model.apply(step, lambda document: edit(document, self._selection.series.id))

    def _line_command(self, command_id: Id, text: str, line: Comparison) -> Command:
        return Command(
            command_id,
            text,
            partial(self._toggle_line, line),
            checked=lambda: line in self._selection.series.compare,
        )

    def _toggle_line(self, line: Comparison) -> None:
        self._apply("Other lines", partial(edits.toggle_line, line=line))

    def _choose_distribution(self, text: str) -> None:
        self.choose_model(models.from_text(text))

    def _put_rows_back(self, run_id: int = NO_RUN) -> None:
        self._apply("Put rows back", partial(edits.put_rows_back, run_id=run_id))

    def _use_end_bars(self) -> None:
        ends = replace(self._model.document.conventions, extremes_through="ends")
        self._model.apply("Conventions", partial(set_conventions, conventions=ends))

    def _write_about_zero(self) -> None:
        self._apply("Write about 0", partial(edits.set_origin, origin="zero"))

    def _result(self, result_id: int | None = None) -> None:
        if self._space.current_analysis():
            old = next((one for one in self._model.document.results if one.id == result_id), None)
            edit_result(self._space, old, self._constants)

    def _read_off(self, read_off_id: int | None = None) -> None:
        if self._space.current_analysis():
            asked = self._model.document.read_offs
            edit_read_off(self._space, next((one for one in asked if one.id == read_off_id), None))

    def _model_options(self, model: models.Model | None = None) -> None:
        from slopewise.gui.fit.model_form import ModelForm

        series = self._selection.series
        ModelForm(self._space.window, self._model, series, model or series.model).choose()

    def _bins(self) -> None:
        series, hint = self._selection.series, "A value on an edge counts in the bin above it."
        old = series.model if isinstance(series.model, models.Histogram) else models.Histogram()
        form = Form(self._space.window, self._model, "Bins", hint)
        width = form.number("&Width", old.width)
        edge = form.number("One &edge at", old.edge)

        def preview(document: Document) -> str:
            outcome = analyse(document, earlier=self._model.analysis).outcome(series.id)
            if isinstance(outcome.why_unsolved, Problem):
                raise outcome.why_unsolved
            return counted(len(outcome.distribution.counts), "bin") if outcome.distribution else ""

        form.edit("Bins", lambda d: edits.set_bins(d, series.id, width(), edge()), preview)

    def _rename(self) -> None:
        series = self._selection.series
        hint = "It appears in the legend. Called cold, its slope is slope_cold in any result."
        ask_name(
            self._space,
            "Name series",
            series.name,
            lambda document, name: edits.rename_series(document, series.id, name),
            hint,
        )

    def _toggle_weights(self) -> None:
        weighting = self._selection.outcome.fitted.weighting
        if weighting.method != "ordinary":
            self._apply("Weighting", partial(edits.set_weighting, weighting="off"))
            return
        advised_against = weighting.reason in ("few repeats", "bounds", "shared", "deviations")
        self._apply(
            "Weighting", partial(edits.set_weighting, weighting="on" if advised_against else "auto")
        )
        if weighting.reason in ("", "x alone"):
            self._notices.say("To weight the fit, give y an uncertainty: double-click its heading.")

    def _toggle_trial(self) -> None:
        sums = self._selection.sums
        self._selection.try_line(sums.first_try() if sums and not self._selection.trial else None)
        if not sums:
            self._notices.say("Your own line needs a straight-line fit that is not weighted in x.")

    def _unknowns(self) -> None:
        self._apply("Unknowns", add_unknowns)

    def _zoom_to_range(self) -> None:
        """The saved limits, so that the exported figure is zoomed too."""
        selection = self._selection
        runs = selection.shown.by_series.get(selection.series.id, [])
        places = placements(
            [outcome.fitted for outcome in selection.shown.series], self._model.document
        )
        across = places[selection.shown_index].across
        low, high = extent_of(*(across(outcome.fitted.x) for outcome in runs))
        margin = 0.1 * (high - low)
        start = low if selection.graph.x.log and low <= margin else low - margin
        self._set_x_limits((float(f"{start:.12g}"), float(f"{high + margin:.12g}")))

    def _set_x_limits(self, limits: Limits) -> None:
        edit = partial(set_limits, graph_id=self._selection.graph.id, x=limits, y=NO_LIMITS)
        self._model.apply("Axis limits", edit)
