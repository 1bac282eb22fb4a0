"""A model of a few weights, as its maker would publish it."""

import json
import struct

import numpy as np

WIDTH, HEADS = 32, 2
TEMPLATE = 'Today is {{ strftime_now("%d %B") }}. {{ messages }}'
CONFIG = {
    "model_type": "llama",
    "num_hidden_layers": 1,
    "num_attention_heads": HEADS,
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-5,
    "vocab_size": 4,
}
TOKENIZER = {
    "added_tokens": [{"id": 3, "content": "<|im_end|>", "special": True}],
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]},
}
# Each row holds its own number, so that a test can see where it went.
WEIGHTS = {
    "model.embed_tokens.weight": np.ones((4, WIDTH), np.float32),
    "model.layers.0.self_attn.q_proj.weight": np.arange(WIDTH, dtype=np.float32)
    .repeat(WIDTH)
    .reshape(WIDTH, WIDTH),
    "model.norm.weight": np.ones(WIDTH, np.float32),
}


def make_model(folder, **config):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG | config))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": TEMPLATE}))
    index, data = {}, b""
    for name, weights in WEIGHTS.items():
        index[name] = {
            "dtype": "F32",
            "shape": weights.shape,
            "data_offsets": [len(data), len(data) + weights.nbytes],
        }
        data += weights.tobytes()
    header = json.dumps(index).encode()
    header += b" " * (-len(header) % 8)
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + data)
    return folder
