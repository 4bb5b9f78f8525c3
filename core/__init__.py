"""Digit Lab's numeric core. These are its public names; docs/python.md describes them."""

from .datasets.builtin import load_dataset
from .datasets.dataset import Dataset
from .datasets.preprocessing import preprocess
from .datasets.reading import read_dataset
from .datasets.selection import folds, select
from .errors import InputError
from .handwriting.reader import read_handwriting
from .methods.centroid import CentroidClassifier
from .methods.forest import ForestClassifier
from .methods.geometry import angle, distance, magnitude
from .methods.histogram import HistogramClassifier
from .methods.kmeans import KMeans
from .methods.logistic import LogisticClassifier
from .methods.mixture import MixtureClassifier
from .methods.neighbors import NeighborsClassifier
from .methods.network import NetworkClassifier
from .methods.nmf import NmfClassifier
from .methods.pca import PCA
from .methods.strokes import StrokeClassifier
from .methods.svd import SvdClassifier

__all__ = [
    "PCA",
    "CentroidClassifier",
    "Dataset",
    "ForestClassifier",
    "HistogramClassifier",
    "InputError",
    "KMeans",
    "LogisticClassifier",
    "MixtureClassifier",
    "NeighborsClassifier",
    "NetworkClassifier",
    "NmfClassifier",
    "StrokeClassifier",
    "SvdClassifier",
    "angle",
    "distance",
    "folds",
    "load_dataset",
    "magnitude",
    "preprocess",
    "read_dataset",
    "read_handwriting",
    "select",
]
