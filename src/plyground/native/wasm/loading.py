"""Finds and calls a kernel in Pyodide."""

import logging
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Final

from plyground_kernels import Kernel
from pyodide.ffi import JsException, can_run_sync, run_sync, to_js

from plyground.native.arguments import pack
from plyground.native.errors import NotCompilableError
from plyground.native.raising import raise_error
from plyground.native.wasm.naming import CODE_SUFFIX, FOLDER, REFUSAL_SUFFIX, kernel_name
from plyground.native.wasm.turns import watching

# As much as a process's first thread has. It takes memory only as it is used.
_USUAL_STACK_BYTES: Final = 8 << 20

log = logging.getLogger(__name__)


class LoadedCode:
    """A WebAssembly module made callable."""

    def __init__(self, content: bytes) -> None:
        try:
            kernel = Kernel.new(to_js(content))
        except JsException as error:
            raise NotCompilableError(f"the browser cannot load it: {error.message}") from error
        # Each look-up of a method would make a new proxy.
        self._run, self._run_by_turns = kernel.run, kernel.runByTurns

    def __call__(self, words: list[int]) -> int:
        """Run on flattened arguments."""
        block = pack([0, 0, 0, *words])
        address = block.buffer_info()[0]
        look, stack_bytes = watching.get() or (None, _USUAL_STACK_BYTES)
        if not (look and can_run_sync()):
            self._run(address, stack_bytes, look)
        elif rest := self._run_by_turns(address, stack_bytes, look):
            run_sync(rest)
        result, error = block[:2]
        if error:
            raise_error(error)
        return result


def load(function: Callable[..., int], shape: Hashable) -> LoadedCode | None:
    """The kernel that the app came with, if any."""
    path = Path(__file__).parents[3] / FOLDER / kernel_name(function, shape)
    if (refusal := path.with_suffix(REFUSAL_SUFFIX)).exists():
        raise NotCompilableError(refusal.read_text("utf-8"))
    if (code := path.with_suffix(CODE_SUFFIX)).exists():
        return LoadedCode(code.read_bytes())
    log.warning("The app lacks the kernel %s, which therefore runs as plain Python.", path.name)
    return None
