from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from .harness import Server


def settings(page):
    return parse_qs(urlsplit(page.url).query)


def test_a_copied_link_restores_the_view_on_a_cold_server(visitor, new_visitor, tmp_path):
    page = visitor.open("/knn")
    visitor.press("usps")
    for digit in "495":
        visitor.press(digit, within="digits")
    visitor.slide("size", "Home", "ArrowRight", "ArrowRight")
    visitor.part("seed").locator("input").fill("7")
    visitor.press("cosine")
    visitor.slide("_knn-k", "ArrowRight")
    visitor.press("All", within="query-among")
    visitor.press("3", within="query-list-page")
    visitor.part("query-list").locator("button.tile").nth(2).click()
    visitor.settle()
    assert settings(page)["set"] == ["knn.k-4_knn.metric-cosine"]

    with Server(tmp_path) as cold:
        other = new_visitor(cold)
        other.open(page.url.replace(visitor.server.url, cold.url))
        expect(other.page.get_by_text("only 4, 5 and 9 · 200 training")).to_be_visible()
        assert settings(other.page) == settings(page)
        assert other.tile_ids("query-list") == visitor.tile_ids("query-list")
        assert other.pixels("why-view") == visitor.pixels("why-view")


def test_settings_survive_a_page_switch(visitor):
    page = visitor.open("/kmeans?data=usps&seed=3&clusters=7&cluster=2&set=svd.rank-9")
    visitor.press("Pass by pass")
    visitor.press("random")
    before = settings(page)
    visitor.go_to("Evaluate", "Compare")
    assert settings(page) == {"data": ["usps"], "seed": ["3"], "set": ["svd.rank-9"]}
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("rank 9")
    visitor.go_to("Methods", "k-means")
    assert settings(page) == before
    expect(visitor.part("player").locator(".tile")).to_have_count(7)
    visitor.press("Centroids")
    expect(page.get_by_text("Members of cluster 3")).to_be_visible()


def test_a_mangled_link_falls_back(visitor):
    page = visitor.open(
        "/compare?data=%FF&digits=x&size=3&seed=1e99&compare=Confusions&cell=-1_&set=%00"
    )
    expect(page.get_by_text("MNIST · 60,000 training")).to_be_visible()
    expect(visitor.part("confusion-0")).to_be_visible()


def test_parameters_stay_in_the_link_through_every_kind_of_page(visitor):
    page = visitor.open("/knn?data=usps")
    visitor.slide("_knn-k", "ArrowRight")
    for group, title in [("Data", "Your data"), ("Data", "Gallery"), ("Methods", "kNN")]:
        visitor.go_to(group, title)
        assert "set=knn.k-4" in page.url


def test_the_player_follows_the_back_button(visitor):
    page = visitor.open("/pca?data=usps&pca=Reconstruction&kept=5")
    visitor.part("rebuilt").locator("input").press("End")
    visitor.settle()
    expect(visitor.part("rebuilt").locator("output")).to_contain_text("256 components")
    page.go_back()
    expect(visitor.part("rebuilt").locator("output")).to_contain_text("5 components")


def test_picked_points_stay_the_same_images_under_another_selection(visitor, usps):
    two, five = (int(usps.train.ids[usps.train.y == digit][9]) for digit in (2, 5))
    visitor.open(f"/pca?data=usps&pca=Scatter&picked={two}_{five}&digits=2&digits=9")
    expect(visitor.part("picked-digits").locator(".note")).to_have_text([f"#{two}"])
