"""Digit Lab's numeric core. These are its public names; docs/python.md describes them."""

from .datasets.builtin import load_dataset
from .datasets.dataset import Dataset
from .errors import InputError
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
    "SvdClassifier",
    "angle",
    "distance",
    "load_dataset",
    "magnitude",
]
