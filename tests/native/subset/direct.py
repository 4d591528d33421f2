"""Compiles one of a user's functions without Numba around it, which takes most of the time."""

import linecache
import sys
from types import ModuleType

import llvmlite.binding as llvm

from plyground.native import NotCompilableError, halting
from plyground.native.arguments import flatten, shape_of
from plyground.native.compiler.program import optimise
from plyground.native.machine import ENTRY, LoadedCode, ObjectCode, target_machine
from plyground.native.subset.translation import Request, Use, translate

CALLER = """
define i32 @{entry}(ptr %result, ptr %slot, ptr %arguments) {{
  %error = call ptr @{symbol}(ptr %arguments, ptr %result)
  store ptr %error, ptr %slot
  %is_raised = icmp ne ptr %error, null
  %status = zext i1 %is_raised to i32
  ret i32 %status
}}
"""


def load(text, name="rules_under_test"):
    """The text as a module, whose source can be found as a notebook's can."""
    module = sys.modules[name] = ModuleType(name)
    linecache.cache[f"<{name}>"] = (len(text), None, text.splitlines(keepends=True), f"<{name}>")
    exec(compile(text, f"<{name}>", "exec", dont_inherit=True), vars(module))
    return module


def _no_routine(function, shapes):
    raise NotCompilableError("this needs Numba")


def digesting(function, *examples):
    """The function as machine code that gives `hash_fields` of its result."""
    found = translate(Request(function, shape_of(examples).fields, Use.DIGEST, {}, _no_routine))
    machine = target_machine()
    text = found.text.replace("define weak_odr", "define internal")
    module = llvm.parse_assembly(text + CALLER.format(entry=ENTRY, symbol=found.symbol))
    module.link_in(llvm.parse_assembly(halting.DEFINITION))
    module.verify()
    optimise(module, machine)
    code = LoadedCode(ObjectCode(machine.emit_object(module), needs_runtime=False))

    def call(*arguments):
        flatten(arguments, words := [])
        return code(words)

    return call
