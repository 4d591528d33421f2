"""The app that needs no server: the pages, with `play` and the kernels in Pyodide.

`site` writes it. `device` and `finishing` run inside it.
"""
