"""The cached front door: everything that pages ask for, keyed by small values.

Call a function to wait for its result, or take its `.task(...)` to hand to the job queue.
"""

from .beliefs import calibrated, calibration, class_curves, combined, ensemble
from .data import clustering, dataset, elbow, ink_style, portraits, projection
from .models import (
    accuracies,
    best_knn,
    evaluation,
    fit_task,
    knn_curves,
    look_alikes,
    model,
    test_neighbours,
    three_accuracies,
)
from .probes import converted, importance, nmf_importance, robustness, transfer
from .warm_up import warm_up_tasks
