"""Figures, as data for the browser and as Plotly objects."""
