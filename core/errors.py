"""The one error that Digit Lab raises on purpose, and the checks that raise it."""

from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show a user."""


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise InputError(f"{name} is {value!r}. Choose one of {listed}.")


def require_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")


def require_positive(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < float("inf"):
        raise InputError(f"{name} is {value!r}. Give a number above 0.")


def require_enough_images(name: str, wanted: int, available: int) -> None:
    if wanted > available:
        images = "1 sample" if available == 1 else f"{available:,} images"
        raise InputError(
            f"{name} is {wanted}, but the training set has only {images}. "
            f"Lower {name} or train on more images."
        )
