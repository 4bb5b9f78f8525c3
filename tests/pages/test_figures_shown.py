"""Pages show the numbers that the core computes."""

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
