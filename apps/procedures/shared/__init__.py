"""Steps and prompts that more than one procedure uses."""
