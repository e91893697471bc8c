"""How the chatbot's message guard is built: `python -m recipes.guard --help`."""
