"""Learning from people: corrections, feedback, and an existing port."""
