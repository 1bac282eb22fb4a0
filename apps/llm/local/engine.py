"""The only file that touches mistralrs. It runs in the model's own process."""

import json
from pathlib import Path
from typing import Any

from mistralrs import ChatCompletionRequest, ModelDType, Runner, Which

from apps.llm.interface import BlockedError, Reply
from apps.llm.local.grammar import grammar

# Calls of one round follow each other, so a few are enough; each costs 0.2 MB a token on the 1.7B.
CACHED_PREFIXES = 4
Plain: Any = Which.Plain  # the engine's stubs do not count it as a `Which`


def quantise(folder: Path, level: str, target: Path) -> None:
    # Left to itself the engine widens every weight to 32 bits first, which doubles the memory needed.
    source = Plain(model_id=str(folder), write_uqff=str(target / "weights.uqff"), dtype=ModelDType.BF16)
    Runner(source, in_situ_quant=level, token_source="none")


class Engine:
    """A loaded model, which answers one call at a time."""

    def __init__(self, folder: Path, quantised: Path) -> None:
        shards = sorted(str(path) for path in quantised.glob("*.uqff"))
        if not shards:
            raise ValueError(f"no weights in {quantised}")
        self._runner = Runner(
            Plain(model_id=str(folder), from_uqff=shards),
            max_seqs=1,
            prefix_cache_n=CACHED_PREFIXES,
            token_source="none",
        )
        added = json.loads((folder / "tokenizer.json").read_bytes()).get("added_tokens", [])
        self._controls: list[str] = [token["content"] for token in added if token.get("special")]

    def complete(
        self, system: str, text: str, schema: dict[str, Any], reply_tokens: int, temperature: float
    ) -> Reply:
        turns = [("system", system), ("user", text)]
        request = ChatCompletionRequest(
            model="default",
            messages=[{"role": role, "content": self._as_text(words)} for role, words in turns if words],
            max_tokens=reply_tokens,
            temperature=temperature,
            grammar=grammar(schema),
            grammar_type="json_schema",
            enable_thinking=False,
        )
        try:
            response: Any = self._runner.send_chat_completion_request(request)
        except ValueError as error:
            if str(error).startswith("Prompt sequence length"):
                return Reply("", "cut", "prompt_too_long")
            if str(error).startswith("Invalid grammar"):
                raise BlockedError(f"The local model cannot give this kind of reply. {error}") from None
            if "chat template" in str(error).lower():
                raise BlockedError("The local model cannot chat. Choose an instruction-tuned one.") from None
            raise
        choice, usage = response.choices[0], response.usage
        if choice.finish_reason not in ("stop", "length"):
            raise RuntimeError(choice.finish_reason)
        cut = choice.finish_reason == "length"
        return Reply(
            text=choice.message.content or "",
            stop="cut" if cut else "done",
            detail="length" if cut else "",
            input_tokens=usage.prompt_tokens,
            cached_tokens=usage.prompt_tokens_details.cached_tokens if usage.prompt_tokens_details else 0,
            output_tokens=usage.completion_tokens,
        )

    def _as_text(self, words: str) -> str:
        """A bill that contains `<|im_end|>` must not end the model's turn."""
        for control in self._controls:
            words = words.replace(control, f"{control[0]} {control[1:]}")
        return words
