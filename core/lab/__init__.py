"""The cached front door: everything that pages ask for, keyed by small values.

Call a function to wait for its result, or take its `.task(...)` to hand to the job queue.
"""

from .beliefs import calibrated, calibration, class_curves, combined, ensemble
from .data import clustering, dataset, elbow, ink_style, outline, portraits, prepare, projection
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
from .probes import (
    converted,
    from_glyphs,
    from_other,
    importance,
    nmf_importance,
    robustness,
    transfer,
)
from .searches import (
    best_point,
    cross_validation,
    learning_curve,
    make_run,
    scores_so_far,
    search_scores,
    search_task,
)
from .warm_up import warm_up_tasks
