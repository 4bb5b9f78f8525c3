"""Pages show the numbers that the core computes."""

import re

import pytest

from .conftest import words


def test_compare_shows_the_published_accuracies(visit):
    app = visit(
        "compare?data=usps&methods=Nearest centroid&again=Nearest"
        " centroid&set=centroid2.metric-angle"
    )
    board = app.dataframe[0].value
    assert board["Errors"].tolist() == [2007 - 1634, 2007 - 1619]
    assert board["Parameters"].tolist() == ["distance", "angle"]


def test_pca_shows_the_published_figures_for_twos_and_nines(visit):
    assert "**83 components**" in words(visit("pca?digits=2&digits=9&pca=Variance"))
    assert "**96.52%**" in words(
        visit("pca?digits=2&digits=9&pca=Histograms&set=histogram.ties-highest")
    )


def test_the_recommended_knn_can_be_applied(visit):
    app = visit("knn?data=usps&size=1000")
    promised = app.metric[1].value
    next(button for button in app.button if button.label == "Use this setting").click().run()
    assert f"{promised} right" in words(app)


@pytest.mark.parametrize(
    ("lesson", "prefix", "figures"),
    [
        ("Centroids", "centroids", ["81.42%", "80.67%"]),
        ("Components", "components", ["83", "87", "96.52%", "48.53%", "43.82%"]),
        ("Neighbours", "neighbours", ["96.5%", "97.17%"]),
        ("Bases", "bases", ["95.70%"]),
        ("One-vs-all", "one-vs-all", ["2.534819", "96.46%"]),
    ],
)
def test_a_lesson_computes_its_figures_and_answers(visit, lesson, prefix, figures):
    revealed = "&".join(f"{prefix}-answer-{number}=true" for number in range(1, 5))
    app = visit(f"lessons?lesson={lesson}&{revealed}")
    assert set(figures) <= set(app.table[0].value["Computed here"])
    assert len(app.expander) >= 3
    assert all(re.search(r"\d", box.markdown[0].value) for box in app.expander)
    assert ("flatters" in words(app)) == (lesson in ("Components", "One-vs-all"))
