"""Second stage: pages of placed words become lines. `stages.py` lists the steps in order."""
