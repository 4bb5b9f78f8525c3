"""The least that Streamlit can do: one widget, and outputs of the kinds that a real view has."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

asked = st.query_params
kind = asked.get("widget", "canvas")
with st.container(key="control"):
    if kind == "canvas":
        from streamlit_drawable_canvas import st_canvas

        pixels = st_canvas(width=280, height=280, return_image_data=True).image_data
        value = 0 if pixels is None else int(pixels.sum())
        st.html(f'<div class="verdict">{value}</div>' if value else "<p>Nothing is drawn yet</p>")
    elif kind == "slider":
        value = st.select_slider("Value", range(9), 4)
    elif kind == "buttons":
        value = st.segmented_control("Value", range(2), default=0, required=True)
    elif kind == "number":
        value = st.number_input("Value", value=4)
    elif kind == "menu":
        value = st.selectbox("Value", range(2))
    else:
        value = int(st.tabs(["0", "1"], on_change="rerun")[1].open)

random = np.random.default_rng(value)
st.write(value)
for at in range(int(asked.get("heatmaps", 0))):
    st.plotly_chart(
        go.Figure(go.Heatmap(z=random.integers(99, size=(10, 10)), texttemplate="%{z}")),
        key=f"heatmap-{at}",
    )
for at in range(int(asked.get("charts", 0))):
    st.plotly_chart(go.Figure(go.Scatter(y=random.random(25))), key=f"chart-{at}")
for at in range(int(asked.get("clouds", 0))):
    x, y = random.normal(size=(2, 5000))
    st.plotly_chart(go.Figure(go.Scattergl(x=x, y=y, mode="markers")), key=f"cloud-{at}")
for _ in range(int(asked.get("images", 0))):
    st.image(random.random((56, 280)), output_format="PNG")
for _ in range(int(asked.get("tables", 0))):
    st.dataframe(random.random((4, 8)))
