"""A plain static host with an app in a sub-folder, which a test can make fail."""

import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

FOLDER = "/games/app/"


class Host:
    def __init__(self, app):
        self.app, self.cut_off, self.asked = app, set(), []
        self.knows_webassembly = False
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def translate_path(self, path):
                self.name = path.partition("?")[0].removeprefix(FOLDER)
                host.asked.append(self.name)
                del self.headers["If-Modified-Since"]
                return str(host.app / self.name.lstrip("/"))

            def guess_type(self, path):
                is_unknown = path.endswith((".wasm", ".mjs")) and not host.knows_webassembly
                return "application/octet-stream" if is_unknown else super().guess_type(path)

            def copyfile(self, source, target):
                content = source.read()
                target.write(content[: len(content) // 2] if self.name in host.cut_off else content)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + FOLDER
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
