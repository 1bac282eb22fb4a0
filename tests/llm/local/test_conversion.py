import gguf
import pytest

from apps.llm.interface import BlockedError
from apps.llm.local.conversion import convert
from tests.llm.local.tiny_model import TEMPLATE, make_model


def converted(tmp_path, **config):
    target = tmp_path / "model.gguf"
    convert(make_model(tmp_path / "model", **config), gguf.GGMLQuantizationType.Q8_0, target, lambda _: None)
    return gguf.GGUFReader(target)


def test_rotary_pairs_are_put_side_by_side_and_the_vocabulary_is_kept(tmp_path):
    reader = converted(tmp_path)
    query = next(each for each in reader.tensors if each.name == "blk.0.attn_q.weight")
    rows = gguf.dequantize(query.data, query.tensor_type)[:, 0].round().tolist()
    assert (rows[:4], rows[16:20]) == ([0, 8, 1, 9], [16, 24, 17, 25])
    assert reader.fields["tokenizer.ggml.tokens"].contents() == ["a", "b", "ab", "<|im_end|>"]
    assert reader.fields["tokenizer.chat_template"].contents() == TEMPLATE


@pytest.mark.parametrize(
    ("config", "because"),
    [
        ({"model_type": "mamba"}, "its family is “mamba”"),
        ({"rope_scaling": {"factor": 2}}, "scales its positions"),
    ],
)
def test_a_model_that_would_be_garbled_is_refused_with_the_way_round(tmp_path, config, because):
    with pytest.raises(BlockedError, match=f"{because}.*Name a GGUF file"):
        converted(tmp_path, **config)
