"""A method's answer for one image, with its scores. Plain HTML, so that no chart library loads."""

import numpy as np
import streamlit as st

from core import Dataset
from core.arrays import Array
from core.methods.base import Classifier
from core.methods.catalog import Choice

from . import colours, methods
from .text import short, tagless


def verdict(label: object, remark: str, colour: str) -> None:
    st.html(
        f'<div class="verdict" role="status" style="--class-colour:{colour}">'
        f"<b>{tagless(label)}</b><span>{tagless(remark)}</span></div>"
    )


def card(data: Dataset, choice: Choice, model: Classifier, x: Array) -> object:
    """Show and return the answer. A taller bar is a better match, even above a distance."""
    scores = model.class_scores([x])[0]
    answer = model.winners(scores)
    method, colour = choice.method, colours.of_classes(data)
    heights = (scores - scores.min()) / (np.ptp(scores) or 1)
    values = -scores if method.least_wins else scores
    bars = "".join(
        f"""<div class="{"won" * bool(label == answer)}" style="--class-colour:{colour[label]}">
            <i style="height:{height:.0%}"></i><b>{tagless(label)}</b><span>{short(value)}</span>
        </div>"""
        for label, height, value in zip(data.classes, heights, values, strict=True)
    )
    rule = f"{'least' if method.least_wins else 'highest'} {choice.score_name} wins"
    about = f"<strong>{method.title}</strong><small>{methods.describe(choice)}<br>{rule}</small>"
    st.html(
        f"""<div class="answer" style="--class-colour:{colour[answer]}">
            <header><div>{about}</div><b>{tagless(answer)}</b></header>
            <div class="bars">{bars}</div>
        </div>"""
    )
    return answer
