"""Short cases with obvious answers, put to a model in the prompts that runs use."""
