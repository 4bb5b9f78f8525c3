"""k-means: what the images fall into when nobody gives them labels."""

import numpy as np
import streamlit as st

from core import lab
from core.evaluation.clusters import Clustering
from core.methods.kmeans import STARTS
from ui import colours, controls, digits, setup, text, tiles, waiting
from ui.figures import base as charts
from ui.figures import kmeans as figures

view = setup.heading(
    "k-means",
    "No labels are used here, only likeness. Do ten clusters find the ten digits? The shared seed"
    " picks the start.",
)
data = view.data

with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
    k = controls.slider("Clusters, k", range(2, 101), "clusters", 10)
    passes = controls.slider("Passes", range(1, 51), "passes", 20)
    start = controls.buttons("Start", STARTS, "start")
    st.button(
        "Another seed",
        icon=":material/casino:",
        on_click=controls.setter("seed"),
        args=((view.seed + 1) % 10**6,),
    )


def centroids(run: Clustering) -> None:
    colour = colours.of_classes(data)
    picked = (controls.unseen_numbers("cluster", k) or [0])[0]
    shown = [
        tiles.Tile(
            data.pictures(centre),
            f"{label} · {purity:.0%}" if size else "empty",
            f"{size:,} images",
            colour[label],
            id=cluster,
            marked=cluster == picked,
            alt=f"Cluster {cluster + 1}: {size:,} images, {purity:.0%} of them {label}",
        )
        for cluster, (centre, label, purity, size) in enumerate(
            zip(run.history[-1], run.majority, run.purity, run.sizes, strict=True)
        )
    ]
    title = "Each centroid's majority digit, purity and size. Click one for its members."
    tiles.show(
        {title: shown},
        "centroids",
        "The centroids",
        size=120 if k <= 20 else 68,
        columns=10 if k <= 20 else None,
        reveals="members",
        on_pick=controls.setter("cluster", str),
    )
    missing = run.without_centroid
    st.markdown(
        (
            f"**No centroid for {text.plain(text.listed(missing))}.**"
            if len(missing)
            else "**Every digit has a centroid.**"
        )
        + f" Purity is {run.overall_purity:.1%} overall, and naming each cluster after its majority"
        f" reads {run.held_out_accuracy:.1%} of the test images."
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(f"Members of cluster {picked + 1}", anchor=False)
        st.caption(
            "Nearest to the centroid first. Those of another digit than the majority are tinted."
        )
        place, members = st.container(), run.members(picked)
        mosaic = [
            digits.tile(
                data, data.train, row, wrong=bool(data.train.y[row] != run.majority[picked])
            )
            for row in members[controls.pager(len(members), 50, "members-page")]
        ]
        with place:
            tiles.show(
                mosaic, "members", "The cluster's members", size=70, columns=10, answers_chart=True
            )
    with right:
        st.subheader("Clusters by digit", anchor=False)
        choose = controls.setter("cluster", controls.row_of_cell(len(data.classes)))
        charts.show(
            figures.cluster_table(run),
            "cluster-table",
            "How many of each digit each cluster holds",
            choose,
        )


def learning(run: Clustering) -> None:
    last = len(run.history) - 1
    labels = [
        f"{f'After pass {done}' if done else 'The start'}: mean squared distance {-likelihood:.2f}"
        for done, likelihood in enumerate(run.train_likelihood)
    ]
    frames = [tiles.Tile(own) for own in data.pictures(run.history).swapaxes(0, 1)]
    at = (controls.unseen_numbers("pass", last + 1) or [0])[0]
    tiles.play(
        frames,
        "player",
        "The centroids after each pass",
        "Pass",
        labels,
        at,
        controls.setter("pass", str),
        size=120 if k <= 20 else 56,
        columns=10 if k <= 20 else None,
    )
    if last < passes:
        st.caption(f"No image changed cluster after pass {last}, so the run ended there.")
    curves = {
        "Training": run.train_likelihood[1:],
        "Held out (test images)": run.held_out_likelihood[1:],
    }
    chart = charts.train_and_held_out(
        run.images_processed[1:], curves, "Images processed", "Likelihood: − mean squared distance"
    )
    charts.show(chart, "likelihood", "Likelihood against images processed")
    st.caption(
        "One point a pass. If the centroids were overfitting, the held-out curve would turn down"
        " while the training curve kept rising."
    )


def elbow() -> None:
    st.markdown(
        "More clusters always fit the training images better. An elbow would mark a natural number"
        " of them; look for one at ten."
    )
    if by_k := waiting.result(
        lab.elbow.task(view.selection, passes, start, view.seed), "Clustering at each k"
    ):
        training, held_out = np.array(list(by_k.values())).T
        chart = charts.train_and_held_out(
            list(by_k),
            {"Training": training, "Held out (test images)": held_out},
            "Clusters, k",
            "Mean squared distance",
        )
        charts.show(chart, "elbow", "Mean squared distance against k")


with controls.open_tab(["Centroids", "Pass by pass", "Elbow"], "kmeans") as name:
    if name == "Elbow":
        elbow()
    elif run := waiting.result(
        lab.clustering.task(view.selection, k, passes, start, view.seed),
        "Clustering",
        quick=k <= 20,
    ):
        (centroids if name == "Centroids" else learning)(run)
