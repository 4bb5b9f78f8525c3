"""The methods that are being compared."""

from dataclasses import dataclass

from core.evaluation.scores import Duel, Evaluation
from core.methods.catalog import Choice

from ..setup import Setup


@dataclass(frozen=True)
class Field:
    """Both by the name on screen. `results` lacks the methods that are still being scored."""

    view: Setup
    choices: dict[str, Choice]
    results: dict[str, Evaluation]


def verdict(duel: Duel, first: str, second: str) -> str:
    wins, losses = len(duel.only_first_right), len(duel.only_second_right)
    p_value = "p < 0.0001" if duel.p_value < 1e-4 else f"p = {duel.p_value:.2g}"
    better = first if wins > losses else second
    return (
        f"Images that only one reads right: **{wins:,}** for {first}, **{losses:,}** for {second}. "
        f"McNemar's exact test gives **{p_value}**, so "
        + (
            f"{better} really is better here."
            if duel.p_value < 0.05
            else "chance could explain the gap."
        )
    )
