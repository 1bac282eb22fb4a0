"""Finds or downloads an embedding model, loads it, and runs it on texts of any length."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from apps.encoder import EncoderError
from apps.encoder.bert import Bert, Matrix

ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
SAFETENSORS = "model.safetensors"
PIECE = 128  # tokens, which is about what such models were trained on


class Encoder:
    """A loaded embedding model. Calling it gives a vector of length one for each text."""

    def __init__(self, model: str) -> None:
        """`model` is a folder or a Hugging Face id."""
        tokens = _file(model, ["tokenizer.json"])
        weights = _file(model, [*ONNX_FILES, SAFETENSORS])
        configuration = _file(model, ["config.json"]) if weights.name == SAFETENSORS else None
        try:
            self._tokenizer = Tokenizer.from_file(str(tokens)).compile()
            self._network = Bert(weights, configuration) if configuration else _onnx_network(weights)
            self([""])  # missing weights show only when it runs
        except Exception as error:  # the libraries raise plain ones
            raise EncoderError(f"The embedding model {model} is damaged, or of another kind.") from error

    def __call__(self, texts: Sequence[str]) -> Matrix:
        vectors = np.array([self._vector(text) for text in texts], np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _vector(self, text: str) -> Matrix:
        """The sum over all the text's pieces, so that nothing is cut off.

        Each piece is run alone, as the others in a batch would affect its vector.
        """
        opening, *ids, close = self._tokenizer.encode(text, padding=None, truncation=None).ids
        pieces = [[opening, *ids[start : start + PIECE], close] for start in range(0, len(ids) or 1, PIECE)]
        return np.asarray(np.sum([self._network(piece).sum(axis=0) for piece in pieces], axis=0))


def _onnx_network(weights: Path) -> Callable[[list[int]], Matrix]:
    import onnxruntime  # slow to load

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # runs may be going on beside it
    session = onnxruntime.InferenceSession(str(weights), options)

    def run(ids: list[int]) -> Matrix:
        row = np.array([ids], np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return np.asarray(
            session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0][0]
        )

    return run


def _file(model: str, names: Sequence[str]) -> Path:
    """The first of these files that the model has. One that is already on this machine comes first."""
    if Path(model).is_dir():
        for name in names:
            if Path(model, name).is_file():
                return Path(model, name)
        raise EncoderError(f"The embedding model's folder has no {' or '.join(names)}.")
    for cached in (True, False):
        for name in names:
            try:
                return Path(hf_hub_download(model, name, local_files_only=cached))
            except Exception as error:  # the hub's client raises many kinds
                cause = error
    advice = "A site admin can check its name, and that this server reaches the internet."
    raise EncoderError(f"The embedding model {model} could not be downloaded. {advice}") from cause
