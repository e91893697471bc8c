"""Settings, presets, model folders and the catalogue."""
