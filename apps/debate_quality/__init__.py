"""The same measures for any debate, simulated or real."""
