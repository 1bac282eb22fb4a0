"""Makes a chamber from a roster and roll calls. It imports no Django. Start at `plan.py`."""
