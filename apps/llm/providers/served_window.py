"""Asks a self-hosted server how long a prompt it takes. Each has its own way to say, and many do not."""

import contextlib
from collections.abc import Mapping
from typing import Any

import httpx2


class WindowQuery:
    """Questions to the one server that the profile names. None of them holds any of the bill."""

    def __init__(
        self, http: httpx2.AsyncClient, address: str, model: str, headers: Mapping[str, str]
    ) -> None:
        self._http = http
        self._model = model
        self._headers = headers
        self._api = address.rstrip("/")
        self._root = self._api.removesuffix("/v1")

    async def window(self) -> int | None:
        for ask in (self._vllm, self._llama_cpp, self._ollama):
            # Another kind of server gives an error, or JSON of another shape.
            with contextlib.suppress(httpx2.HTTPError, ValueError, TypeError, LookupError):
                if (window := int(await ask())) > 0:
                    return window
        return None

    async def _vllm(self) -> Any:
        models = await self._json(f"{self._api}/models")
        return {each["id"]: each for each in models["data"]}[self._model]["max_model_len"]

    async def _llama_cpp(self) -> Any:
        return (await self._json(f"{self._root}/props"))["default_generation_settings"]["n_ctx"]

    async def _ollama(self) -> Any:
        """It says so only of a model that is loaded, which a request with no prompt brings about."""
        name = self._model if ":" in self._model else f"{self._model}:latest"
        if name not in await self._loaded_in_ollama():
            await self._http.post(f"{self._root}/api/generate", json={"model": name}, headers=self._headers)
        return (await self._loaded_in_ollama())[name]["context_length"]

    async def _loaded_in_ollama(self) -> dict[str, Any]:
        return {each["name"]: each for each in (await self._json(f"{self._root}/api/ps"))["models"]}

    async def _json(self, address: str) -> Any:
        return (await self._http.get(address, headers=self._headers)).raise_for_status().json()
