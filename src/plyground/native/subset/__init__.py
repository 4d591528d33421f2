"""Translates the subset of Python that users' rules may compile in to LLVM code.

Whatever is translated means what it means in Python. Anything else is an `Obstacle`, and the rules
then run as plain Python. Where a value leaves the subset at run time, as an integer that outgrows a
word does, the code gives up and Python takes over. `docs/compiling.md` lists the subset.

Most calls are inlined, and types are inferred while the code is written. A
pass that has to widen a type is thrown away, and the next one starts from the wider type.
"""
