"""Runs a BERT model from its safetensors with numpy, since many makers publish no ONNX file."""

import json
from pathlib import Path

import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class Bert:
    """A loaded model. Calling it with a text's token ids gives a row for each token."""

    def __init__(self, weights: Path, configuration: Path) -> None:
        """Raises ValueError for a model that this would not run faithfully."""
        config = json.loads(configuration.read_bytes())
        kind = (config["model_type"], config["hidden_act"], config.get("position_embedding_type", "absolute"))
        if kind != ("bert", "gelu", "absolute"):
            raise ValueError(f"It is not a plain BERT model: {kind}.")
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        # Mapped, not read: most of the file is the vocabulary, of which a text needs a few rows.
        self._weights: dict[str, Matrix] = {
            name: np.asarray(tensor.mmap_bytes()).view(np.float32).reshape(tensor.shape)
            for name, tensor in SafetensorsLocal(weights).tensors.items()
            if tensor.dtype == "F32"
        }

    def __call__(self, ids: list[int]) -> Matrix:
        words = self._weights["embeddings.word_embeddings.weight"][ids]
        positions = self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        segment = self._weights["embeddings.token_type_embeddings.weight"][0]
        tokens = self._normalised("embeddings", words + positions + segment)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attention(layer, tokens))
            tokens = self._normalised(f"{layer}.attention.output", tokens + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", tokens))
            narrowed = self._linear(f"{layer}.output.dense", widened)
            tokens = self._normalised(f"{layer}.output", tokens + narrowed)
        return tokens

    def _attention(self, layer: str, tokens: Matrix) -> Matrix:
        query, key, value = (
            self._linear(f"{layer}.attention.self.{part}", tokens)
            .reshape(len(tokens), self._heads, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return np.asarray(shares @ value).swapaxes(0, 1).reshape(tokens.shape)

    def _linear(self, name: str, rows: Matrix) -> Matrix:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, rows: Matrix) -> Matrix:
        centred = rows - rows.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(scaled * weight + bias)


def _gelu(x: Matrix) -> Matrix:
    """The usual approximation, as numpy has no erf."""
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x))))
