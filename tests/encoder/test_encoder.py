import psutil
import pytest

from apps.debate_quality.measures import similarity_measures
from apps.encoder import EncoderError, StillLoadingError, process
from apps.evidence.fusion import floor_for
from apps.procedures.interface import Utterance
from portal.settings import EMBEDDING_MODEL
from rig.processes import eventually

BUSES = "Night buses would help shift workers to get home."
FISH = "The quota for herring was cut again this spring."


def encoders():
    children = psutil.Process().children()
    return [each for each in children if each.status() != "zombie" and "apps.encoder.child" in each.cmdline()]


def test_a_damaged_model_is_named_and_leaves_no_process(tmp_path):
    for name in ("tokenizer.json", "config.json", "model.safetensors"):
        (tmp_path / name).write_text("{")
    with pytest.raises(StillLoadingError):
        process.encode(str(tmp_path), [BUSES], patience=0)
    with pytest.raises(EncoderError, match="is damaged"):
        process.encode(str(tmp_path), [BUSES])
    assert not encoders()


@pytest.mark.full
def test_the_real_encoder_reads_dutch_and_long_texts_and_ends_when_idle(monkeypatch):
    def embed(texts):
        return process.encode(EMBEDDING_MODEL, texts)

    query = "more nuclear power stations"
    asked, dutch, other = embed([query, "Wij willen nieuwe kerncentrales bouwen.", "Wolven doden schapen."])
    assert asked @ dutch > floor_for(EMBEDDING_MODEL, query) > asked @ other

    buses, long, ending = embed([BUSES, f"{FISH} " * 30, f"{FISH} " * 30 + f"{BUSES} " * 30])
    assert buses @ ending > buses @ long + 0.2  # so a long text's end is read

    answer = "Wie 's nachts werkt, heeft inderdaad een bus naar huis nodig."
    replied, ignored = (
        similarity_measures([Utterance("A", BUSES), Utterance("B", reply)], embed)["responsiveness"]
        for reply in (answer, FISH)
    )
    assert replied > ignored + 0.3

    assert len(encoders()) == 1
    monkeypatch.setattr(process, "IDLE_SECONDS", 0.1)
    assert embed(["half a pair: \ud83d"]).shape == (1, 384)
    eventually(lambda: not encoders(), 10)
