"""A committee of experts and residents scores a proposal, argues, and scores it again."""
