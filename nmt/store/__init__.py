"""What is kept on disk: settings, presets, weights, model folders, runs and the catalogue."""
