"""Gemini, through the Gemini Developer API."""

import re
from typing import Any

import httpx2
from google import genai
from google.genai import errors, types
from google.genai.client import DebugConfig

from apps.llm.interface import BlockedError, ModelSpec, Reply, Request, Stop
from apps.llm.providers.failures import Failure, error_fields, retry_after, seconds
from apps.llm.providers.hosted import HostedProvider
from apps.llm.providers.schemas import gemini_schema

STOPS: dict[str, Stop] = {
    "STOP": "done",
    "RECITATION": "recited",
    "MAX_TOKENS": "cut",
    "CONTINUATION": "cut",
    "MALFORMED_RESPONSE": "cut",
}
BUDGETS = {"none": 0, "low": 512, "medium": 2_048, "high": 4_000}
# Every 429 says "exceeded your current quota"; these are the ones that a minute's wait does not cure.
SPENT = re.compile(r"PerDay|limit: 0\b|credits are depleted|spending cap")
BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")


class GeminiProvider(HostedProvider):
    """The provider for Google's models."""

    public_name = "Google Gemini"
    public_address = "https://generativelanguage.googleapis.com"
    connection_error = httpx2.RequestError

    def __init__(self, spec: ModelSpec, key: str) -> None:
        super().__init__(spec, key)
        # Whatever is left unsaid here, the SDK takes from the environment.
        self._client = genai.Client(
            vertexai=False,
            api_key=self.key,
            debug_config=DebugConfig(client_mode=None, replays_directory=None, replay_id=None),
            http_options=types.HttpOptions(
                base_url=self.address,
                api_version="v1beta",
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=self.http,
            ),
        )

    async def send(self, request: Request) -> Reply | Failure:
        prompt = request.prompt
        # Gemini caches a repeated prefix unasked.
        parts = [types.Part(text=text) for text in (prompt.shared, prompt.task) if text]
        config = types.GenerateContentConfig(
            system_instruction=prompt.system or None,
            response_mime_type="application/json",
            response_json_schema=gemini_schema(request.schema),
            max_output_tokens=self.spec.output_limit(request.reply_tokens, request.room),
            thinking_config=self._thinking_config(request),
            http_options=types.HttpOptions(timeout=round(self.spec.timeout * request.room * 1000)),
            temperature=self.spec.temperature,
            seed=request.seed % 2**31,
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        try:
            response = await self._client.aio.models.generate_content(
                model=self.spec.model, contents=types.Content(role="user", parts=parts), config=config
            )
        except errors.APIError as error:
            return _failure(error)
        return _reply(response)

    def _thinking_config(self, request: Request) -> types.ThinkingConfig | None:
        if not (thinking := request.thinking):
            return None
        if self.spec.model.startswith("gemini-2"):  # which takes a number of tokens, and no level
            return types.ThinkingConfig(thinking_budget=BUDGETS[thinking])
        level = "minimal" if thinking == "none" else thinking
        return types.ThinkingConfig(thinking_level=types.ThinkingLevel(level.upper()))

    async def close(self) -> None:
        self._client.close()
        await super().close()


def _reply(response: types.GenerateContentResponse) -> Reply:
    parts: list[types.Part] = []
    if response.candidates and (finish := response.candidates[0].finish_reason):
        content = response.candidates[0].content
        reason = finish.value
        if content and content.parts:
            parts = content.parts
    elif response.prompt_feedback and response.prompt_feedback.block_reason:
        reason = response.prompt_feedback.block_reason.value
    else:
        raise ValueError("neither a finished candidate nor a reason for blocking")
    if reason == "PUP_LIMITED_DISABLED":
        raise BlockedError("Google has limited this account under its policy on prohibited use.")
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    return Reply(
        text="".join(part.text or "" for part in parts if not part.thought),
        stop=STOPS.get(reason, "refused"),
        detail="" if reason == "STOP" else reason,
        input_tokens=usage.prompt_token_count or 0,
        cached_tokens=usage.cached_content_token_count or 0,
        output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
    )


def _failure(error: errors.APIError) -> Failure:
    fields = error_fields(error.details)
    wait = _retry_delay(fields.get("details"))
    if wait is None and isinstance(error.response, httpx2.Response):
        wait = retry_after(error.response.headers)
    return Failure(
        status=error.code,
        message=str(fields.get("message", "")),
        code=str(fields.get("status", "")),
        retry_after=wait,
        bad_key=bool(BAD_KEY.search(str(fields))),
        spent=error.code == 429 and bool(SPENT.search(str(fields))),
    )


def _retry_delay(details: Any) -> float | None:
    for detail in details if isinstance(details, list) else ():
        if isinstance(detail, dict) and "retryDelay" in detail:
            return seconds(str(detail["retryDelay"]).removesuffix("s"))
    return None
