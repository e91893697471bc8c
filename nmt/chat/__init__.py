"""What stands between a person's message and the chatbot."""
