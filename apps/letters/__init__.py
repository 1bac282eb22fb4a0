"""Real letters, testimony and comments on a bill, and the positions that they take."""
