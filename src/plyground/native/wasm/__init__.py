"""The same kernels as WebAssembly.

`collecting`, `target` and `tuning` make them where Numba is. `loading`, `turns` and `kernels.js`
run them in Pyodide, which has no compiler and no threads. `naming` is what the two sides agree on.
"""
