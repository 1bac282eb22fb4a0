"""The encoder's own process. It answers each line of texts with a line of vectors, until its input closes."""

import json
import sys

from apps.encoder import EncoderError
from apps.encoder.model import Encoder


def main(model: str) -> None:
    try:
        encoder = Encoder(model)
    except EncoderError as error:
        _say({"problem": str(error)})
        return
    _say({"loaded": True})
    for line in sys.stdin:
        # Half of a surrogate pair, which JSON can carry, would stop the tokenizer.
        texts = [text.encode(errors="replace").decode() for text in json.loads(line)]
        _say({"vectors": encoder(texts).tolist()})


def _say(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
