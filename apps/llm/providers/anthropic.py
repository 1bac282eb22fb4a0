"""Claude, through the Messages API."""

import functools
import json
import re
from typing import Any

import anthropic
from anthropic.types import OutputConfigParam, TextBlockParam

from apps.llm.interface import ModelSpec, Reply, Request, Stop
from apps.llm.providers.failures import Failure, error_fields, retry_after
from apps.llm.providers.hosted import HostedProvider
from apps.llm.providers.schemas import general_schema

STOPS: dict[str, Stop] = {"end_turn": "done", "stop_sequence": "done", "refusal": "refused"}
SPENT = re.compile(r"credit balance|usage limits|spend(ing)?[ _]limit|billing_error", re.IGNORECASE)


class AnthropicProvider(HostedProvider):
    """The provider for Anthropic's models."""

    public_name = "Anthropic"
    public_address = "https://api.anthropic.com"
    connection_error = anthropic.APIConnectionError

    def __init__(self, spec: ModelSpec, key: str) -> None:
        super().__init__(spec, key)
        client = anthropic.AsyncAnthropic(
            api_key=self.key,
            base_url=self.address,
            timeout=spec.timeout,
            max_retries=0,
            open_telemetry=False,
            http_client=self.http,
        )
        client._custom_headers = {}  # from ANTHROPIC_CUSTOM_HEADERS, which no argument turns off
        # Raw, since building the SDK's own objects takes about a fifth of its CPU.
        self._messages = client.messages.with_raw_response

    async def send(self, request: Request) -> Reply | Failure:
        prompt = request.prompt
        blocks: list[TextBlockParam] = [{"type": "text", "text": prompt.task}]
        if prompt.shared.strip():
            blocks.insert(0, {"type": "text", "text": prompt.shared, "cache_control": {"type": "ephemeral"}})
        schema = _transformed(json.dumps(request.wider_schema or request.schema))
        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
        thinking = request.thinking
        if thinking and thinking != "none":
            output["effort"] = thinking
        try:
            # This API takes neither a temperature nor a seed.
            response = await self._messages.create(
                model=self.spec.model,
                max_tokens=self.spec.output_limit(request.reply_tokens, request.room),
                system=prompt.system or anthropic.omit,
                messages=[{"role": "user", "content": blocks}],
                output_config=output,
                thinking={"type": "disabled"} if thinking == "none" else anthropic.omit,
                timeout=self.spec.timeout * request.room,
            )
        except anthropic.APIStatusError as error:
            return _failure(error)
        return _reply(json.loads(await response.read()))


@functools.lru_cache(maxsize=512)
def _transformed(schema: str) -> dict[str, Any]:
    return anthropic.transform_schema(general_schema(json.loads(schema)))


def _reply(message: dict[str, Any]) -> Reply:
    reason = message["stop_reason"]
    usage = message["usage"]
    if not isinstance(reason, str):
        raise ValueError("no stop reason")
    names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
    plain, cached, written, output = (int(usage.get(name) or 0) for name in names)
    stop = STOPS.get(reason, "cut")
    return Reply(
        text="".join(block["text"] for block in message["content"] if block["type"] == "text"),
        stop=stop,
        detail="" if stop == "done" else reason,
        input_tokens=plain + cached + written,
        cache_write_tokens=written,
        cached_tokens=cached,
        output_tokens=output,
    )


def _failure(error: anthropic.APIStatusError) -> Failure:
    fields = error_fields(error.body)
    wait = retry_after(error.response.headers)
    return Failure(
        status=error.status_code,
        message=str(fields.get("message", "")),
        code=str(fields.get("type", "")),
        retry_after=wait,
        spent=error.status_code < 500 and wait is None and bool(SPENT.search(str(fields))),
    )
