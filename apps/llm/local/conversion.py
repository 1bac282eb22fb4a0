"""Makes a quantised GGUF file, which the engine reads, from a model's safetensors. It needs no torch.

Many makers publish only safetensors. A model of a family not listed here must be named as a GGUF file.
"""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from apps.llm.interface import BlockedError, Progress

FAMILIES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
STORED_AS = {"BF16": Precision.BF16, "F16": Precision.F16, "F32": Precision.F32}
LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
ROWS_AT_ONCE = 4_096  # so that the largest table never sits in memory at full precision
Json = dict[str, Any]


def convert(folder: Path, precision: Precision, target: Path, progress: Progress) -> None:
    """Raises BlockedError for a model that this cannot convert faithfully."""
    config = json.loads((folder / "config.json").read_bytes())
    family = FAMILIES.get(config.get("model_type"))
    if family is None:
        raise _unsupported(f"its family is “{config.get('model_type')}”")
    if config.get("rope_scaling"):
        raise _unsupported("it scales its positions")
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[family])
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config["vocab_size"])
    names = gguf.get_tensor_name_map(family, config["num_hidden_layers"])
    tensors = {
        name: tensor
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
    }
    for done, (name, tensor) in enumerate(tensors.items()):
        progress(f"{done / len(tensors):.0%}")
        engine_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if engine_name is None or tensor.dtype not in STORED_AS:
            raise _unsupported(f"of its weights “{name}”")
        _add_tensor(writer, engine_name, tensor, config, precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _unsupported(because: str) -> BlockedError:
    return BlockedError(
        f"The local model cannot be converted from safetensors, because {because}. "
        "Name a GGUF file of it instead: a path, or OWNER/REPOSITORY/FILE.gguf on Hugging Face."
    )


def _add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads") or heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    # Newer configurations keep it under `rope_parameters`.
    rope = config.get("rope_parameters") or config
    if rope.get("rope_type", "default") != "default":
        raise _unsupported("it scales its positions")
    writer.add_rope_freq_base(rope.get("rope_theta", 10_000))


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_word_splitter(tokenizer))
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    special.add_special_token["bos"] = False  # the chat template writes it, if the model has one
    special.add_to_gguf(writer, quiet=True)


def _word_splitter(tokenizer: Json) -> str:
    """The engine's name for how the tokenizer cuts text up. A wrong one would garble every prompt."""
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    kinds = [step["type"] for step in steps]
    if kinds == ["Digits", "ByteLevel"]:
        return "smollm"
    if kinds == ["Split", "ByteLevel"] and steps[0]["pattern"].get("Regex") == LLAMA_3_SPLIT:
        return "llama-bpe"
    raise _unsupported("of its tokenizer")


def _add_tensor(
    writer: gguf.GGUFWriter, name: str, tensor: LocalTensor, config: Json, precision: Precision
) -> None:
    rows = tensor.mmap_bytes().reshape(tensor.shape[0], -1)
    if ".attn_q." in name:
        rows = _interleaved(rows, config["num_attention_heads"])
    elif ".attn_k." in name:
        rows = _interleaved(rows, config.get("num_key_value_heads") or config["num_attention_heads"])
    stored_as = STORED_AS[tensor.dtype]
    if len(tensor.shape) == 1:
        writer.add_tensor(name, gguf.dequantize(np.array(rows).ravel(), stored_as))
        return
    if name in ("token_embd.weight", "output.weight"):
        precision = Precision.Q8_0  # these choose each word, so they lose the most from rounding
    parts = [
        gguf.quantize(gguf.dequantize(np.array(rows[at : at + ROWS_AT_ONCE]), stored_as), precision)
        for at in range(0, len(rows), ROWS_AT_ONCE)
    ]
    writer.add_tensor(name, np.concatenate(parts), raw_dtype=precision)


def _interleaved(rows: NDArray[np.uint8], heads: int) -> NDArray[np.uint8]:
    """Safetensors keep each head's rotary pairs half a head apart, and the engine wants them side by side."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
