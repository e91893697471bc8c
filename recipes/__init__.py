"""How the shipped models are trained and measured: `python -m recipes --help`."""
