"""How sure the methods are, what they do together, and how much mail they could sort."""

import numpy as np
import pandas as pd
import streamlit as st

from core import lab
from core.evaluation.calibration import Rejection, calibration_error, reliability
from core.evaluation.ensemble import RULES
from core.evaluation.scores import Duel, Evaluation

from .. import colours, controls, tables, waiting
from ..figures import base as charts
from ..figures import confusion
from .field import Field, verdict

ERROR_RATES = (0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)


def _calibrated(field: Field) -> dict[str, Evaluation]:
    view = field.view
    tasks = {
        name: lab.calibrated.task(view.selection, view.validation, choice)
        for name, choice in field.choices.items()
    }
    return waiting.series(tasks, lambda name: f"Calibrating {name} on held-out images")


def probabilities(field: Field) -> None:
    st.markdown(
        "Each method's scores become probabilities by a scale fitted on held-out training images."
        " On the dotted line, answers given with 80% confidence are right 80% of the time."
    )
    if not (results := _calibrated(field)):
        return
    curves = {
        f"{name} (off by {calibration_error(result):.1%})": reliability(result)[:2]
        for name, result in results.items()
    }
    ideal = charts.line(
        "Ideal", [0, 1], [0, 1], colours.faded(colours.NEUTRAL, 0.6), "dot", showlegend=False
    )
    chart = charts.by_method(
        curves,
        charts.percent_axis("Confidence"),
        charts.percent_axis("Right, on test images"),
        ideal,
    )
    charts.show(chart, "reliability", "Accuracy against confidence for each method")

    st.subheader("Each digit against the rest", anchor=False)
    name = controls.menu("Method", list(field.choices), "roc", width=300)
    if name not in results:
        return
    view = field.view
    by_class = lab.class_curves(view.selection, view.validation, field.choices[name])
    left, right = st.columns(2, gap="large")
    with left:
        roc = {label: (one.false_alarms, one.found) for label, one in by_class.items()}
        axis = charts.log_axis("ROC: other digits taken for this one", tickformat=".2~%")
        charts.show(
            charts.by_class(view.data, roc, axis, charts.percent_axis("Share of this digit found")),
            "roc-curves",
            "ROC curves",
        )
    with right:
        trade = {label: (one.recall, one.precision) for label, one in by_class.items()}
        chart = charts.by_class(
            view.data, trade, charts.percent_axis("Recall"), charts.percent_axis("Precision")
        )
        charts.show(chart, "precision-recall", "Precision against recall")
    areas = [(str(label), one.area, one.average_precision) for label, one in by_class.items()]
    table = pd.DataFrame(areas, columns=["Digit", "Area under ROC", "Average precision"])
    tables.show(
        table, "areas", "The areas under both curves", "{:.4f}", width="content", height="content"
    )


def ensemble(field: Field) -> None:
    if len(field.choices) < 2:
        st.info("Pick a second method above.")
        return
    view, members = field.view, tuple(field.choices.values())
    rule = controls.buttons("Combine the methods above by", RULES, "rule", "ROC weights", wrap=True)
    results = _calibrated(field)
    if len(results) < len(members):
        return
    tasks = {one: lab.combined.task(view.selection, view.validation, members, one) for one in RULES}
    together = waiting.series(tasks, lambda one: f"Combining by {one}", quick=True)
    if rule not in together:
        return
    best = max(results, key=lambda name: results[name].accuracy)
    gain = round((together[rule].accuracy - results[best].accuracy) * len(view.data.test))
    outcome = "beats" if gain > 0 else "loses to" if gain < 0 else "ties with"
    st.markdown(
        f"**The ensemble {outcome} its best member:** {together[rule].accuracy:.2%} against"
        f" {results[best].accuracy:.2%}. "
        + verdict(Duel.of(together[rule], results[best]), "the ensemble", best)
    )
    everyone = results | {f"All, by {one}": result for one, result in together.items()}
    ranked = dict(sorted(everyone.items(), key=lambda entry: -entry[1].accuracy))
    charts.show(
        confusion.accuracies(ranked), "ensembles", "The ensembles' accuracy beside their members'"
    )
    if rule == "ROC weights":
        fitted = lab.ensemble(view.validation, members, rule)
        st.caption(
            "Chosen on held-out training images: a member weighs more for a digit the better its"
            " ROC curve is there, and each digit's threshold is the point of the mixture's curve"
            " with the fewest errors."
        )
        table = pd.DataFrame(
            np.c_[fitted.weights.T, fitted.thresholds], columns=[*results, "Threshold"]
        )
        table.insert(0, "Digit", view.data.classes.astype(str))
        tables.show(
            table,
            "ensemble",
            "Each member's weight and each digit's threshold",
            "{:.2f}",
            width="content",
            height="content",
        )


def post_office(field: Field) -> None:
    st.markdown(
        "A sorting machine may pass its least certain digits to a person. What share can it sort by"
        " itself at a given error rate?"
    )
    allowed = (
        controls.slider(
            "Errors allowed, in percent",
            ERROR_RATES,
            "errors",
            1.0,
            format_func="{:g}".format,
            width=500,
        )
        / 100
    )
    view, curves, rows = field.view, {}, []
    for name, result in _calibrated(field).items():
        held_out = lab.calibrated(view.validation, view.validation, field.choices[name])
        tested = Rejection.of(result)
        share, error = tested.at(Rejection.of(held_out).threshold_for(allowed))
        step = -(-len(tested.error) // 400)  # A screen cannot show every threshold.
        curves[name] = 1 - tested.accepted[::-step], tested.error[::-step]
        rows.append({"Method": name, "Sorted automatically": share, "Errors among those": error})
    if not rows:
        return
    table = pd.DataFrame(rows).sort_values("Sorted automatically", ascending=False)
    tables.show(table, "post-office", "The share that each method sorts", "{:.2%}", width="content")
    st.caption(
        "The threshold is set on held-out training images, so on the test images the error rate can"
        " miss the aim. A method sorts nothing if even its surest answers err too often."
    )
    aim = charts.line("Allowed", [0, 1], [allowed] * 2, colours.faded(colours.NEUTRAL, 0.6), "dot")
    errors = charts.log_axis("Errors among the rest", tickformat=".2~%")
    charts.show(
        charts.by_method(curves, charts.percent_axis("Passed to a person"), errors, aim),
        "rejection",
        "Error rate against the share rejected",
    )
