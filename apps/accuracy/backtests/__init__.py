"""Real people and parties, simulated and then compared with what they really did."""
