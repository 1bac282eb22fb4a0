"""The wire format of Anthropic's Messages API."""

from tests.standin.replies import Http
from tests.standin.schemas import nodes

STOPS = {"done": "end_turn", "cut": "max_tokens", "refused": "refusal"}
UNSUPPORTED = {"minimum", "maximum", "multipleOf", "minLength", "maxLength", "maxItems", "oneOf", "not"}
MOST_UNIONS = 16
NEW_SCHEMAS_A_MINUTE = 50  # the most that any account is reported to get
GRAMMARS = "Grammar compilation rate limit exceeded. Organization exceeded limit: 50 compilations per minute."
FAULTS = {
    "bad_key": (401, "authentication_error", "invalid x-api-key"),
    "quota": (400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    "throttled": (429, "rate_limit_error", "This request would exceed the rate limit for your organization."),
    "overloaded": (529, "overloaded_error", "Overloaded"),
    "server_error": (500, "api_error", "Internal server error"),
    "unknown_model": (404, "not_found_error", "model: {model}"),
    "too_long": (400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
    "grammars": (400, "invalid_request_error", GRAMMARS),
    "recitation": (400, "invalid_request_error", "Output blocked by content filtering policy"),
}


def read(path, body):
    contents = [body.get("system", ""), *(message["content"] for message in body["messages"])]
    texts = [text for content in contents for text in _texts(content)]
    return body["model"], texts, body.get("output_config", {}).get("format", {}).get("schema")


def objection(body, schema):
    """Why the real service would reject the request, if it would."""
    found = list(nodes(schema))
    if sampling := body.keys() & {"temperature", "top_p", "top_k", "seed"}:
        return f"{sampling.pop()}: Extra inputs are not permitted"
    if any(node.keys() & UNSUPPORTED or node.get("minItems", 0) > 1 for node in found):
        return "output_config.format.schema: a constraint is not supported"
    if any("properties" in node and node.get("additionalProperties") is not False for node in found):
        return "output_config.format.schema: 'additionalProperties' must be explicitly set to false"
    if sum("anyOf" in node for node in found) > MOST_UNIONS:
        return "Schemas contains too many parameters with union types"
    return None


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
