"""Third stage: lines become sections and passages. `stages.py` lists the steps in order."""
