"""A test population: three blocs in a small space of opinion, who like what lies near them."""

import numpy as np


class Population:
    def __init__(self, seed):
        self.dice = np.random.default_rng(seed)
        self.dimensions = 2 + seed % 2
        self.centres = self.dice.normal(0, 0.6, (3, self.dimensions))

    def people(self, count):
        blocs = self.dice.choice(3, count, p=[0.5, 0.35, 0.15])
        return self.centres[blocs] + self.dice.normal(0, 0.3, (count, self.dimensions))

    def proposals(self, authors):
        """Their places and their qualities."""
        places = authors * self.dice.uniform(0.3, 1, (len(authors), 1)) + self.dice.normal(
            0, 0.1, authors.shape
        )
        return places, self.dice.normal(0, 0.15, len(authors))

    def ratings(self, people, places, qualities):
        """A row for each proposal."""
        distances = np.linalg.norm(places[:, None] - people[None], axis=2) / np.sqrt(self.dimensions)
        return np.clip(
            0.6 + qualities[:, None] - 0.8 * distances + self.dice.normal(0, 0.15, distances.shape), -1, 1
        )
