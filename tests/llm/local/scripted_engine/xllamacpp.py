"""Takes the engine's place in the model's process, to crash, hang and print on cue.

It notes each step in the file `log`, beside the data folder. The prompt is the cue.
"""

import ctypes
import json
import math
import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace as Record


def CommonParams():
    return Record(model=Record(), cpuparams=Record(), cpuparams_batch=Record())


def json_schema_to_grammar(schema):
    return schema


class Server:
    def __init__(self, settings):
        self.settings = settings
        self.folder = next(each for each in Path(settings.model.path).parents if (each / "log").exists())
        os.write(1, b"engine noise\n")
        os.write(2, b"engine noise\n")
        if (self.folder / "unsupported").exists():
            raise ValueError("unsupported architecture")
        self.note("load")
        if (self.folder / "slow").exists():
            ctypes.PyDLL(None).sleep(30)  # holds the interpreter lock, as a real load does

    def note(self, step):
        with (self.folder / "log").open("a") as log:
            print(step, file=log)

    def handle_chat_completions(self, request):
        cue = request["messages"][-1]["content"]
        self.note(cue)
        print(cue, flush=True)
        if cue == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if cue == "fail on a secret":
            raise ValueError(cue)
        if cue.startswith("sleep"):
            time.sleep(float(cue.split()[1]))
        sent = {"pid": os.getpid(), "template": self.settings.chat_template} | request
        choice = {"message": {"content": json.dumps(sent)}, "finish_reason": "stop"}
        if request.get("logprobs"):
            known = request["chat_template_kwargs"]["plenum_opening"] == "A tenant?"
            chances = {" yes": 0.3, " Yes": 0.1, " no": 0.1} if known else {" perhaps": 0.9}
            likeliest = [{"token": word, "logprob": math.log(chance)} for word, chance in chances.items()]
            choice["logprobs"] = {"content": [{"top_logprobs": likeliest}]}
        usage = {"prompt_tokens": 9, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 0}}
        return {"choices": [choice], "usage": usage}
