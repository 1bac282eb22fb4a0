"""The prompts of the plenary procedure."""

from apps.procedures.shared.prompting import prompts_beside

PROMPTS = prompts_beside(__file__)
