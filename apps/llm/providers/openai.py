"""OpenAI and any server that speaks its Chat Completions API, such as Ollama or vLLM."""

import asyncio
import contextlib
import re

import openai
from openai.types.chat import ChatCompletion, ChatCompletionMessageParam

from apps.llm.interface import ModelSpec, Reply, Request, Stop
from apps.llm.providers.failures import Failure, error_fields, retry_after
from apps.llm.providers.hosted import HostedProvider
from apps.llm.providers.schemas import openai_schema
from apps.llm.providers.served_window import WindowQuery

SPENT = {"insufficient_quota", "billing_hard_limit_reached", "billing_not_active"}
STOPS: dict[str, Stop] = {
    "refusal": "refused",
    "content_filter": "refused",
    "length": "cut",
    "model_length": "cut",
    "abort": "cut",
    "error": "cut",
}


class OpenAIProvider(HostedProvider):
    """The provider for OpenAI's models and for compatible servers."""

    public_name = "OpenAI"
    public_address = "https://api.openai.com/v1"
    connection_error = openai.APIConnectionError
    optional_settings = {
        "max_tokens": re.compile(r"support.*max_completion_tokens|max_completion_tokens.*support", re.DOTALL),
        "store": re.compile(r"\bstore\b"),
    }

    def __init__(self, spec: ModelSpec, key: str) -> None:
        super().__init__(spec, key)
        client = openai.AsyncOpenAI(
            api_key=self.key or "unused",  # the SDK insists on one; the header is left out below
            base_url=self.address,
            timeout=spec.timeout,
            max_retries=0,
            http_client=self.http,
        )
        # The SDK fills these from the environment, and no argument turns that off.
        client.organization = client.project = client.admin_api_key = None
        client._custom_headers = {}
        self._completions = client.chat.completions
        self._headers = {} if self.key else {"Authorization": openai.omit}
        # OpenAI's reasoning models reject `max_tokens`, while some other servers ignore its successor.
        if self.public:
            self.refused.add("max_tokens")
        self._window = spec.window

    async def served_window(self) -> int | None:
        if self.public:
            return None
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self.spec.timeout):
                served = await WindowQuery(self.http, self.address, self.spec.model, headers).window()
                self._window = min(self._window, served or self._window)
                return served
        return None

    async def send(self, request: Request) -> Reply | Failure:
        prompt = request.prompt
        # These servers cache a repeated prefix unasked.
        text = "\n\n".join(part for part in (prompt.shared, prompt.task) if part)
        messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": text}]
        if prompt.system:
            messages.insert(0, {"role": "system", "content": prompt.system})
        # vLLM rejects a limit that overflows its window, even if the reply would fit.
        room = self._window - prompt.length // 3
        limit = max(
            request.reply_tokens, min(self.spec.output_limit(request.reply_tokens, request.room), room)
        )
        old_limit = "max_tokens" not in self.refused
        try:
            completion = await self._completions.create(
                model=self.spec.model,
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": openai_schema(request.schema)},
                },
                max_tokens=limit if old_limit else openai.omit,
                max_completion_tokens=openai.omit if old_limit else limit,
                temperature=openai.omit if self.spec.temperature is None else self.spec.temperature,
                seed=request.seed % 2**31,
                reasoning_effort=request.thinking or openai.omit,
                # Or a project that logs its calls would keep the bill.
                store=openai.omit if "store" in self.refused and not self.public else False,
                timeout=self.spec.timeout * request.room,
                extra_headers=self._headers,
            )
        except openai.APIStatusError as error:
            return _failure(error)
        return _reply(completion)


def _reply(completion: ChatCompletion) -> Reply:
    choice = completion.choices[0]
    reason = "refusal" if choice.message.refusal else choice.finish_reason
    stop = STOPS.get(reason, "done")
    text = choice.message.refusal or choice.message.content or ""
    if not isinstance(text, str):
        raise TypeError("the content is not text")
    usage = completion.usage
    details = usage.prompt_tokens_details if usage else None
    return Reply(
        text=text,
        stop=stop,
        detail="" if stop == "done" else reason,
        input_tokens=(usage.prompt_tokens or 0) if usage else 0,
        cached_tokens=(details.cached_tokens or 0) if details else 0,
        cache_write_tokens=(details.cache_write_tokens or 0) if details else 0,
        output_tokens=(usage.completion_tokens or 0) if usage else 0,
    )


def _failure(error: openai.APIStatusError) -> Failure:
    fields = error_fields(error.body)
    message = str(fields.get("message", ""))
    code = str(fields.get("code") or "")
    # One request larger than the account's allowance per minute never fits, however long it waits.
    never_fits = error.status_code == 429 and message.startswith("Request too large")
    return Failure(
        status=error.status_code,
        message=message,
        code=code,
        retry_after=retry_after(error.response.headers),
        spent=never_fits or code in SPENT or str(fields.get("type")) in SPENT,
    )
