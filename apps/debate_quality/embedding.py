"""Sentence embeddings from a small ONNX model, on this machine and without torch."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
PIECE = 128  # tokens, which is about what such models were trained on


class EmbeddingError(Exception):
    """A failure to find, download or load the embedding model. The message is shown to users."""


class Embedder:
    """A loaded embedding model. Calling it gives a vector of length one for each text."""

    def __init__(self, model: str) -> None:
        """`model` is a folder or a Hugging Face id."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # runs may be going on beside it
        tokens, weights = _file(model, ["tokenizer.json"]), _file(model, WEIGHTS)
        try:
            self._tokenizer = Tokenizer.from_file(tokens).compile()
            self._session = onnxruntime.InferenceSession(weights, options)
        except Exception as error:  # both libraries raise plain ones
            raise EmbeddingError(f"The embedding model {model} is damaged, or of another kind.") from error

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.array([self._vector(text) for text in texts])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _vector(self, text: str) -> NDArray[np.float32]:
        """The sum over all the text's pieces, so that nothing is cut off.

        Each piece is run alone, as the others in a batch would affect its vector.
        """
        opening, *ids, close = self._tokenizer.encode(text, padding=None, truncation=None).ids
        sums = []
        for start in range(0, len(ids) or 1, PIECE):
            piece = np.array([[opening, *ids[start : start + PIECE], close]], np.int64)
            given = {
                "input_ids": piece,
                "attention_mask": np.ones_like(piece),
                "token_type_ids": np.zeros_like(piece),
            }
            inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
            sums.append(self._session.run(None, inputs)[0][0].sum(axis=0))
        return np.asarray(np.sum(sums, axis=0))


embedder = functools.lru_cache(maxsize=1)(Embedder)


def _file(model: str, names: Sequence[str]) -> str:
    if Path(model).is_dir():
        for name in names:
            if Path(model, name).is_file():
                return str(Path(model, name))
        raise EmbeddingError(f"The embedding model's folder has no {names[-1]}.")
    for cached in (True, False):
        for name in names:
            try:
                return hf_hub_download(model, name, local_files_only=cached)
            except Exception as error:  # the hub's client raises many kinds
                cause = error
    advice = "A site admin can check its name, and that this server reaches the internet."
    raise EmbeddingError(f"The embedding model {model} could not be downloaded. {advice}") from cause
