"""The prompts of the committee procedure."""

from apps.procedures.shared.prompting import prompts_beside

PROMPTS = prompts_beside(__file__)
