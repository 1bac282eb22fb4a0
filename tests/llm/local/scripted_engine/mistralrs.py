"""Takes the engine's place in the model's process, to crash, hang and print on cue.

It notes each step in `log` in the model's folder. The prompt is the cue.
"""

import ctypes
import json
import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace as Record

ChatCompletionRequest = Record
ModelDType = Record(BF16="BF16")
Which = Record(Plain=Record)


class Runner:
    def __init__(self, which, **options):
        self.folder = Path(which.model_id)
        os.write(1, b"engine noise\n")
        os.write(2, b"engine noise\n")
        if hasattr(which, "write_uqff"):
            self.note("quantise")
            Path(which.write_uqff).write_text("sound")
            return
        if (self.folder / "unsupported").exists():
            raise ValueError("unsupported architecture")
        if Path(which.from_uqff[0]).read_text() != "sound":
            raise ValueError("bad header")
        self.note("load")
        if (self.folder / "slow").exists():
            ctypes.PyDLL(None).sleep(30)  # holds the interpreter lock, as a real load does

    def note(self, step):
        with (self.folder / "log").open("a") as log:
            print(step, file=log)

    def send_chat_completion_request(self, request):
        cue = request.messages[-1]["content"]
        self.note(cue)
        print(cue, flush=True)
        if cue == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if cue == "fail on a secret":
            raise ValueError(cue)
        if cue == "grow":
            self.kept = b"x" * 60 * 10**6
        if cue.startswith("sleep"):
            time.sleep(float(cue.split()[1]))
        message = Record(content=json.dumps({"pid": os.getpid()} | vars(request)))
        usage = Record(prompt_tokens=9, completion_tokens=3, prompt_tokens_details=None)
        return Record(choices=[Record(message=message, finish_reason="stop")], usage=usage)
