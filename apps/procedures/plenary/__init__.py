"""A chamber's parties debate a bill, move amendments and vote by seats."""
