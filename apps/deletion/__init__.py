"""Deleting a bill with everything that holds its words, on request or when its time is up."""
