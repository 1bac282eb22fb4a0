"""The amendment desk, where staff edit, accept, package and re-test amendments."""
