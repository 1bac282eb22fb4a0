"""The prompts that all procedures share, and the loader for a procedure's own."""

from pathlib import Path

from apps.llm.prompts import Prompts

SHARED_PROMPTS_FOLDER = Path(__file__).parent / "prompts"
PROMPTS = Prompts(SHARED_PROMPTS_FOLDER)


def prompts_beside(module_file: str) -> Prompts:
    """The prompts in the `prompts` folder next to a module, and the shared ones too."""
    return Prompts(Path(module_file).parent / "prompts", SHARED_PROMPTS_FOLDER)
