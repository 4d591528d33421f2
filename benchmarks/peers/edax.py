"""Edax's own `perft` command, which like ours visits every node and uses no table."""

import re
import subprocess
import threading
from pathlib import Path

from benchmarks.peers import PEER_TIMEOUT_SECONDS
from plyground.game import InputError


def perft_speed(program: Path, depth: int) -> float:
    """Leaves a second, by Edax's own clock. It looks for its data in its own folder."""
    row = re.compile(rf"^ *{depth}, +(?P<leaves>\d+),.* (?P<minutes>\d+):(?P<seconds>[\d.]+),")
    command = [str(program.absolute()), "-n", "1", "-book-usage", "off"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=program.parent, text=True, **pipes) as edax:  # type: ignore[call-overload]
        watchdog = threading.Timer(PEER_TIMEOUT_SECONDS, edax.kill)
        watchdog.start()
        line = ""
        try:
            # Its input stays open, since at the end of it Edax drops the commands still waiting.
            print(f"perft {depth}", file=edax.stdin, flush=True)
            for line in edax.stdout:
                if found := row.match(line):
                    seconds = 60 * int(found["minutes"]) + float(found["seconds"])
                    return int(found["leaves"]) / seconds
        finally:
            watchdog.cancel()
            edax.kill()
    raise InputError(f"{program} did not answer Edax's perft command: {line.strip()}")
