"""What deserves a second look in a result, and the questions to ask about it."""
