"""Every view, with every control at its extremes, gives a result or a plain message."""

import pytest

from .conftest import checked, words

VIEWS = [
    "gallery?",
    "gallery?split=Test&digit=9&shuffle=3",
    *(
        f"compare?compare={tab}&again=SVD subspaces"
        for tab in (
            "Leaderboard",
            "Confusions",
            "Per digit",
            "Head to head",
            "Why",
            "Probabilities",
            "Ensemble",
            "Post office",
            "Preprocessing",
        )
    ),
    *(
        f"pca?pca={tab}"
        for tab in (
            "Steps",
            "Reconstruction",
            "Variance",
            "Scatter",
            "Scatter&view=3D",
            "Histograms",
        )
    ),
    "knn?",
    *(
        f"subspaces?subspaces={tab}"
        for tab in ("Bases", "Rank", "Important parts", "Why&basis=NMF")
    ),
    *(f"logistic?logistic={tab}" for tab in ("Weights", "100 predictions", "Every penalty")),
    "mixtures?",
    "tune?",
    "tune?tune=Learning curves",
    "data?",
    *(
        f"probe?probe={tab}"
        for tab in ("Importance", "Importance&regions=columns&damage=blank", "Robustness")
    ),
    *(f"kmeans?kmeans={tab}" for tab in ("Centroids", "Pass by pass", "Elbow")),
]
MANGLED = (
    "data=usps&size=200&digits=77&seed=-4&set=knn.k-0_svd.rank-1e9_--_x&cell=9_9_99&cluster=999&pass=²&kept=99999"
    "&picked=1_x_999999&image=9999999&query=-1&page=99999&members-page=0&clusters=1000&passes=x&target=100&x=0&first=%00"
)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "setup",
    [
        "data=mnist-5k&size=50&digits=2&digits=9&set=knn.k-25_svd.rank-100_nmf.rank-100_histogram.bins-100",
        "data=usps&size=50&seed=999999&set=knn.k-1_svd.rank-1_nmf.rank-1_histogram.bins-2&clusters=2&passes=1",
        "data=usps&size=100&digits=4&clusters=100&passes=50",
        MANGLED,
        "data=usps&size=100&prep=strokes",
        "own",
    ],
    ids=["two digits", "least", "one digit", "mangled", "features", "own letters"],
)
def test_a_view_gives_a_result(visit, view, setup, letters):
    setup = f"data=yours&own={letters}" if setup == "own" else setup
    app = visit(f"{view}&{setup}")
    assert app.title[0].value != "Draw a digit"
    assert not app.warning
    assert "private" not in words(app)
    assert app.main.get("plotly_chart") or app.main.get("bidi_component") or app.dataframe


@pytest.mark.parametrize("view", VIEWS)
def test_every_slider_can_go_to_both_ends(visit, view):
    app = visit(f"{view}&data=usps&size=100&digits=3&digits=5&digits=8")
    for key in [slider.key for slider in app.main.select_slider]:
        for end in (0, -1):
            slider = app.select_slider(key)
            is_range = isinstance(slider.value, tuple)
            value = type(slider.value[0] if is_range else slider.value)(slider.options[end])
            value = (value, value) if is_range else value
            checked(slider.set_value(value).run())
            assert app.select_slider(key).value == value


def test_more_clusters_than_images_is_explained(visit):
    assert "k is 100, but the training set has only 50 images" in words(
        visit("kmeans?data=usps&size=50&clusters=100")
    )


def test_no_method_is_explained(visit):
    assert "Pick at least one method" in words(visit("compare?data=usps&methods="))
