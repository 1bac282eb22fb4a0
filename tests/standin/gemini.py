"""The wire format of the Gemini Developer API."""

from tests.standin.replies import Http
from tests.standin.schemas import nodes, unrolled

RPC = "type.googleapis.com/google.rpc."
FAULTS = {
    "bad_key": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
    "quota": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "throttled": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "overloaded": (503, "UNAVAILABLE", "The model is overloaded."),
    "server_error": (500, "INTERNAL", "An internal error has occurred."),
    "unknown_model": (404, "NOT_FOUND", "models/{model} is not found for API version v1beta."),
    "too_long": (
        400,
        "INVALID_ARGUMENT",
        "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    ),
}
UNSUPPORTED = {"minLength", "maxLength", "pattern", "const"}
MOST_UNROLLED = 250  # Google states no limit; an enum of 260 values has been reported to fail
QUOTAS = {
    "quota": "GenerateRequestsPerDayPerProjectPerModel",
    "throttled": "GenerateRequestsPerMinutePerProjectPerModel",
}


def read(path, body):
    contents = [body.get("systemInstruction", {"parts": []}), *body["contents"]]
    texts = [part["text"] for content in contents for part in content["parts"]]
    model = path.partition("/models/")[2].removesuffix(":generateContent")
    return model, texts, body.get("generationConfig", {}).get("responseJsonSchema")


def objection(body, schema):
    """The real service gives no reason."""
    if any(node.keys() & UNSUPPORTED for node in nodes(schema)) or unrolled(schema) > MOST_UNROLLED:
        return "Request contains an invalid argument."
    return None


def answer(model, text, stop, read_tokens, written_tokens):
    usage = {"promptTokenCount": read_tokens, "totalTokenCount": read_tokens + written_tokens}
    if stop == "refused":
        return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
    content = {"role": "model"} | ({"parts": [{"text": text}]} if text else {})
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if stop == "cut" else "STOP"}],
        "usageMetadata": usage | {"candidatesTokenCount": written_tokens},
        "modelVersion": model,
    }


def fail(model, fault):
    if fault.kind == "recitation":
        return Http(200, {"candidates": [{"content": {"role": "model"}, "finishReason": "RECITATION"}]})
    code, status, message = FAULTS[fault.kind]
    details = []
    if fault.kind == "bad_key":
        details.append({"@type": f"{RPC}ErrorInfo", "reason": "API_KEY_INVALID", "domain": "googleapis.com"})
    if fault.kind in QUOTAS:
        details.append({"@type": f"{RPC}QuotaFailure", "violations": [{"quotaId": QUOTAS[fault.kind]}]})
    if fault.retry_after is not None:
        details.append({"@type": f"{RPC}RetryInfo", "retryDelay": f"{fault.retry_after:g}s"})
    error = {"code": code, "message": message.format(model=model), "status": status}
    return Http(code, {"error": error | ({"details": details} if details else {})})
