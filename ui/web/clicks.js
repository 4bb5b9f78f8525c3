// Reports clicks on a 3D Plotly chart, which st.plotly_chart's own selections do not cover.

const watchers = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  watchers.get(parentElement)?.abort();
  const watcher = new AbortController();
  watchers.set(parentElement, watcher);
  const options = { capture: true, signal: watcher.signal };
  let pointed = null;
  let pressed = null;
  const remember = (event) => (pointed = event.points[0].customdata);
  const forget = () => (pointed = null);
  const chartUnder = (event) => event.target.closest?.(`.st-key-${data.chart} .js-plotly-plot`);

  // Streamlit may replace the chart at any time, so listen to whichever the pointer enters.
  document.addEventListener("pointerover", (event) => {
    const chart = chartUnder(event);
    for (const [name, listener] of [["plotly_hover", remember], ["plotly_unhover", forget]]) {
      chart?.removeListener?.(name, listener);
      chart?.on?.(name, listener);
    }
  }, options);
  document.addEventListener("pointerdown", (event) => (pressed = chartUnder(event) && event), options);
  document.addEventListener("pointerup", (event) => {
    const dragged = !pressed || Math.hypot(event.x - pressed.x, event.y - pressed.y) > 4;
    // A finger has not hovered yet, so give Plotly a moment to find the point under it.
    if (!dragged) setTimeout(() => pointed !== null && setTriggerValue("pick", pointed), 150);
  }, options);
  return () => watcher.abort();
}
