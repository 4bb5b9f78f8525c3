"""A run as a short Python script. Every value goes in through repr, so text stays text."""

from importlib import import_module

from ..datasets.builtin import BUILT_IN
from ..datasets.dataset import Dataset
from .runs import Run

DATA_FILE = "my-data.npz"


def script(run: Run, data: Dataset) -> str:
    """`data` is the run's data set, or any part of it, as its method saw it."""
    kind = type(run.choice.build(data))
    # A method that is not among the core's public names is reached through its module.
    module = (
        ""
        if hasattr(import_module("...", __name__), kind.__name__)
        else f"methods.{kind.__module__.rpartition('.')[2]}."
    )
    estimator = module + kind.__name__
    arguments = ", ".join(f"{name}={value!r}" for name, value in run.choice.arguments(data).items())
    steps = [
        f"core.load_dataset({run.dataset!r})"
        if run.dataset in BUILT_IN
        else f"core.read_dataset({DATA_FILE!r})"
    ]
    if run.digits is not None or run.size is not None:
        steps.append(
            f"core.select(data, digits={run.digits!r}, size={run.size!r}, seed={run.seed!r})"
        )
    if run.preprocessing != "none":
        steps.append(f"core.preprocess(data, {run.preprocessing!r})")
    lines = [
        '"""Reproduces a Digit Lab run."""',
        "",
        "from sklearn.model_selection import cross_val_score",
        "",
        "try:",
        "    from digitlab import core",
        "except ImportError:  # In a checkout of the project.",
        "    import core",
        "",
        *(f"data = {step}" for step in steps),
        f"model = core.{estimator}({arguments})",
        "",
        f"folds = core.folds(data.train.y, {run.folds!r}, seed={run.seed!r})",
        "scores = cross_val_score(model, data.train.X, data.train.y, cv=folds)",
        'print(f"Validation accuracy: {scores.mean():.2%}")',
    ]
    if run.test is not None:
        lines += [
            "",
            "model.fit(data.train.X, data.train.y)",
            'print(f"Test accuracy: {model.score(data.test.X, data.test.y):.2%}")',
        ]
    return "\n".join(lines) + "\n"
