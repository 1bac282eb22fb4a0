"""The wire format of Anthropic's Messages API."""

from tests.standin.replies import Http

STOPS = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}
FAULTS = {
    "bad_key": (401, "authentication_error", "invalid x-api-key"),
    "quota": (400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    "throttled": (429, "rate_limit_error", "This request would exceed the rate limit for your organization."),
    "overloaded": (529, "overloaded_error", "Overloaded"),
    "server_error": (500, "api_error", "Internal server error"),
    "unknown_model": (404, "not_found_error", "model: {model}"),
    "too_long": (400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
}


def read(path, body):
    contents = [body.get("system", ""), *(message["content"] for message in body["messages"])]
    texts = [text for content in contents for text in _texts(content)]
    return body["model"], texts, body.get("output_config", {}).get("format", {}).get("schema")


def _texts(content):
    return [content] if isinstance(content, str) else [block["text"] for block in content]


def answer(model, text, stop, read_tokens, written_tokens):
    return {
        "id": "msg_standin",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": text}] if text else [],
        "stop_reason": STOPS[stop],
        "stop_sequence": None,
        "usage": {"input_tokens": read_tokens, "output_tokens": written_tokens},
    }


def fail(model, fault):
    status, kind, message = FAULTS[fault.kind]
    headers = {} if fault.retry_after is None else {"retry-after": f"{fault.retry_after:g}"}
    error = {"type": kind, "message": message.format(model=model)}
    return Http(status, {"type": "error", "error": error}, headers)
