"""How far a model can be trusted: the fitness check, backtests, and the card beside every result."""
