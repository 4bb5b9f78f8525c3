"""Data sets, and what can be seen in them without a classifier."""

from dataclasses import replace

import numpy as np

from .. import progress
from ..arrays import Array
from ..datasets.builtin import load_dataset
from ..datasets.dataset import Dataset
from ..datasets.preprocessing import preprocess, preprocess_rows
from ..datasets.selection import Selection, select, validating
from ..evaluation.clusters import Clustering
from ..evaluation.portraits import Portraits
from ..evaluation.projection import Projection
from ..handwriting.normalise import InkStyle
from ..methods.kmeans import KMeans
from ..runtime.cache import cached, cached_in_memory, memory
from ..runtime.disk import store_by_recipe
from ..workspace.store import is_private, stored_dataset


@cached_in_memory
def dataset(selection: Selection) -> Dataset:
    """Each step is cached, so that a new selection repeats as few of them as it can."""
    name = selection.dataset
    whole = Selection(name, preprocessing=selection.preprocessing)
    if selection.validating:
        data = validating(
            dataset_to_copy(replace(selection, validating=False).without_idle_seed()),
            selection.seed,
        )
    elif selection != whole:
        data = select(
            dataset_to_copy(whole, selection.size), selection.digits, selection.size, selection.seed
        )
    elif selection != whole.raw():
        data = preprocess(dataset_to_copy(whole.raw()), whole.preprocessing)
    else:
        data = stored_dataset(name) if is_private(name) else load_dataset(name)
    store_by_recipe(data.train.X, _training_images, selection)
    return data


@cached
def outline(name: str) -> tuple[Dataset, int]:
    """A few images that stand for a whole data set, and how many training images it has.

    Controls need only this, so the whole set can leave memory while a part of it is in use.
    """
    data = dataset(Selection(name))
    one_each = np.sort(np.unique(data.train.y, return_index=True)[1])
    few = np.arange(min(8, len(data.test)))
    return replace(data, train=data.train.take(one_each), test=data.test.take(few)), len(data.train)


def prepare(selection: Selection, X: Array) -> Array:
    """Rows on the raw data set's scale, as the selection's models expect them."""
    return preprocess_rows(outline(selection.dataset)[0], X, selection.preprocessing)


def dataset_to_copy(selection: Selection, rows: int | None = None) -> Dataset:
    """The data set, with room made in the cache for a copy of this many of its rows."""
    data = dataset(selection)
    memory.make_room(data.train.X[:rows].nbytes)
    return data


def _training_images(selection: Selection) -> Array:
    return dataset(selection).train.X


@cached
def portraits(selection: Selection, split: str) -> Portraits:
    data = dataset(selection)
    return Portraits.of(getattr(data, split), data.classes)


@cached
def ink_style(name: str) -> InkStyle:
    return InkStyle.of(dataset(Selection(name)))


@cached
def projection(selection: Selection) -> Projection:
    return Projection.of(dataset(selection).train.X)


@cached
def clustering(selection: Selection, k: int, passes: int, init: str, seed: int) -> Clustering:
    data = dataset(selection)
    with progress.stage(0, 0.85):
        fitted = KMeans(k, passes, init, seed).fit(data.train.X)
    with progress.stage(0.85, 1):
        return Clustering.of(fitted, data)


ELBOW_KS = (2, 3, 5, 7, 10, 14, 20, 30, 50, 100)


@cached
def elbow(
    selection: Selection, passes: int, init: str, seed: int
) -> dict[int, tuple[float, float]]:
    """By k, the final mean squared distance on training and on held-out images."""

    def distances(k: int) -> tuple[float, float]:
        run = clustering(selection, k, passes, init, seed)
        return -float(run.train_likelihood[-1]), -float(run.held_out_likelihood[-1])

    ks = [k for k in ELBOW_KS if k <= len(dataset(selection).train)]
    return dict(zip(ks, progress.each(distances, ks), strict=True))
