"""The wire format of OpenAI's Chat Completions API."""

from tests.standin.replies import Http
from tests.standin.schemas import nodes

INVALID = "invalid_request_error"
MOST_ENUM_VALUES = 1_000
FAULTS = {
    "bad_key": (401, INVALID, "invalid_api_key", "Incorrect API key provided."),
    "quota": (429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "throttled": (429, "requests", "rate_limit_exceeded", "Rate limit reached for {model}."),
    "overloaded": (503, "server_error", None, "The engine is currently overloaded."),
    "server_error": (500, "server_error", None, "The server had an error while processing your request."),
    "unknown_model": (404, INVALID, "model_not_found", "The model `{model}` does not exist."),
    "too_long": (
        400,
        INVALID,
        "context_length_exceeded",
        "This model's maximum context length is 8192 tokens.",
    ),
}


def read(path, body):
    texts = [message["content"] for message in body["messages"]]
    return body["model"], texts, body.get("response_format", {}).get("json_schema", {}).get("schema")


def objection(body, schema):
    """Why the real service would reject the request, if it would."""
    found = list(nodes(schema))
    for node in (each for each in found if "properties" in each):
        if node.get("additionalProperties") is not False or node.get("required") != list(node["properties"]):
            return (
                "Invalid schema for response_format: every property must be required, and no other allowed."
            )
    if sum(len(node.get("enum", ())) for node in found) > MOST_ENUM_VALUES:
        return f"Invalid schema for response_format: expected at most {MOST_ENUM_VALUES} enum values."
    return None


def answer(model, text, stop, read_tokens, written_tokens):
    message = {"role": "assistant", "content": text, "refusal": None}
    if stop == "refused":
        message |= {"content": None, "refusal": "I can't help with that."}
    return {
        "id": "chatcmpl-standin",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if stop == "cut" else "stop"}],
        "usage": {
            "prompt_tokens": read_tokens,
            "completion_tokens": written_tokens,
            "total_tokens": read_tokens + written_tokens,
        },
    }


def fail(model, fault):
    status, kind, code, message = FAULTS[fault.kind]
    headers = {} if fault.retry_after is None else {"retry-after": f"{fault.retry_after:g}"}
    error = {"message": message.format(model=model), "type": kind, "param": None, "code": code}
    return Http(status, {"error": error}, headers)
