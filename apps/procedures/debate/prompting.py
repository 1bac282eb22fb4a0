"""The prompts of the debate procedure."""

from apps.procedures.shared.prompting import prompts_beside

PROMPTS = prompts_beside(__file__)
