"""The only file that touches llama.cpp, through xllamacpp. It runs in the model's own process."""

import json
import math
import re
import secrets
from pathlib import Path
from typing import Any

import gguf
import xllamacpp

from apps.llm.interface import BlockedError, Reply
from apps.llm.local.grammar import grammar
from apps.llm.local.resources import usable_cores
from apps.llm.replies import YesOrNo, schema_of

# Earlier prompts are kept up to this size, so that a call need not read a shared opening again.
PROMPT_CACHE_MIB = 1_024
# The engine looks among them only if the last prompt has less than this share of the new one. Its default is
# so low that shared instructions meet it, and then each persona is read again whenever their turn comes.
SAME_PROMPT = 0.9
LIKELIEST_WORDS = 20  # among which “yes” and “no” are looked for
UNLIKELY = 1e-6  # the probability given to one of the two that is not among them
TODAY = re.compile(r"strftime_now\([^()]*\)")
Json = dict[str, Any]


class PromptTooLongError(Exception):
    """The prompt does not fit the window."""


class Engine:
    """A loaded model, which answers one call at a time."""

    def __init__(self, file: Path, window: int) -> None:
        """Raises ValueError or RuntimeError if the file is damaged, or is not a model."""
        fields = gguf.GGUFReader(file).fields
        if gguf.Keys.Tokenizer.CHAT_TEMPLATE not in fields:
            raise BlockedError("The local model cannot chat. Choose an instruction-tuned one.")
        self._control_tokens = _control_tokens(fields)
        template = _adapted(fields[gguf.Keys.Tokenizer.CHAT_TEMPLATE].contents())
        self._server = xllamacpp.Server(_settings(file, window, template))

    def complete(
        self, system: str, text: str, schema: Json, reply_tokens: int, temperature: float, seed: int
    ) -> Reply:
        try:
            if schema == schema_of(YesOrNo) and (weighed := self._weigh(system, text)):
                return weighed
            response = self._chat(
                system,
                text,
                max_tokens=reply_tokens,
                temperature=temperature,
                seed=seed,
                grammar=xllamacpp.json_schema_to_grammar(grammar(schema)),
            )
        except PromptTooLongError:
            return Reply("", "cut", "prompt_too_long")
        (choice,) = response["choices"]
        return _reply(choice["message"]["content"] or "", response, cut=choice["finish_reason"] == "length")

    def _weigh(self, system: str, text: str) -> Reply | None:
        """Reads yes or no from the odds on the next word. None if the model would say neither.

        The question opens the model's own turn, so a further one on the same text costs only its words.
        """
        about, _, question = text.rpartition("\n")
        response = self._chat(
            system,
            about.strip(),
            question,
            max_tokens=1,
            temperature=0,
            logprobs=True,
            top_logprobs=LIKELIEST_WORDS,
        )
        chances = {"yes": 0.0, "no": 0.0}
        for token in (response["choices"][0].get("logprobs") or {}).get("content", []):
            for each in token["top_logprobs"]:
                if (word := each["token"].strip().lower()) in chances:
                    chances[word] += math.exp(each["logprob"])
        if not any(chances.values()):
            return None
        log_odds = math.log((chances["yes"] or UNLIKELY) / (chances["no"] or UNLIKELY))
        answer = {"answer": "yes" if log_odds > 0 else "no", "log_odds": round(log_odds, 2)}
        return _reply(json.dumps(answer), response, cut=False)

    def _chat(self, system: str, text: str, opening: str = "", **options: object) -> Json:
        """`opening` has the first words of the model's own turn."""
        turns = {"system": system, "user": text}
        messages = [{"role": role, "content": self._as_text(words)} for role, words in turns.items() if words]
        for_the_template = {"enable_thinking": False, "plenum_opening": self._as_text(opening)}
        response: Json = self._server.handle_chat_completions(
            {"messages": messages, "chat_template_kwargs": for_the_template, **options}
        )
        if "choices" in response:
            return response
        if response.get("error", response).get("type") == "exceed_context_size_error":
            raise PromptTooLongError
        raise RuntimeError(response)

    def _as_text(self, words: str) -> str:
        """A bill that contains `<|im_end|>` must not end the model's turn."""
        for control in self._control_tokens:
            words = words.replace(control, f"{control[0]} {control[1:]}")
        return words


def _reply(text: str, response: Json, cut: bool) -> Reply:
    usage = response["usage"]
    return Reply(
        text=text,
        stop="cut" if cut else "done",
        detail="length" if cut else "",
        input_tokens=usage["prompt_tokens"],
        cached_tokens=usage["prompt_tokens_details"]["cached_tokens"],
        output_tokens=usage["completion_tokens"],
    )


def _adapted(template: str) -> str:
    """The model's chat template, with a place for the opening of its turn."""
    # Some tell the model the date, and then a seed would fix the replies for one day only.
    undated = TODAY.sub('"unknown"', template)
    return undated.removesuffix("\n") + '{{ plenum_opening | default("") }}'


def _settings(file: Path, window: int, template: str) -> Any:
    """Left alone, the engine puts as much of the model as fits on a GPU, if it finds one."""
    settings = xllamacpp.CommonParams()
    settings.model.path = str(file)
    settings.chat_template = template
    settings.n_ctx = window
    settings.n_parallel = 1
    settings.cache_ram_mib = PROMPT_CACHE_MIB
    settings.slot_prompt_similarity = SAME_PROMPT
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = usable_cores()
    settings.force_pure_content_parser = True  # a reply is JSON, and never a tool call or a thought
    # The engine always listens on a loopback port. Plenum calls it directly, so nobody is given the key.
    settings.api_keys = [secrets.token_urlsafe()]
    settings.endpoint_slots = settings.ui = False
    settings.offline = True
    return settings


def _control_tokens(fields: dict[str, gguf.ReaderField]) -> list[str]:
    """The tokens that mark turns and the like, which the engine would find in a prompt's own words too."""
    tokens = fields[gguf.Keys.Tokenizer.LIST]
    kinds = fields[gguf.Keys.Tokenizer.TOKEN_TYPE].contents()
    marking = (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)
    found = (tokens.contents(number) for number, kind in enumerate(kinds) if kind in marking)
    return [token for token in found if len(token.strip()) > 1]
