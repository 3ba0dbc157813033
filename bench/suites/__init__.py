"""What is timed. A suite checks its results, and gives rows of the table."""
