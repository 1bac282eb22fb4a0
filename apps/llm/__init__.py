"""Language models: profiles, prices, prompts, checked replies, retries, and the providers."""
