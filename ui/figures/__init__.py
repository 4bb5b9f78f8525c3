"""Plotly figures. Each function takes finished numbers and returns a figure."""
