"""Serve a directory on loopback, as a plain static host would."""

import argparse
import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from typing import Any


class StaticHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def guess_type(self, path: Any) -> str:
        # Some systems have a wrong MIME type for these suffixes, or none.
        mime_types = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
        return mime_types.get(Path(path).suffix) or super().guess_type(path)

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serve_directory(
    directory: Path, port: int = 0, handler_class: type[StaticHandler] = StaticHandler
) -> Iterator[str]:
    """Serve `directory` in a thread, and yield its URL. If `port` is in use, a free port is chosen."""
    handler = partial(handler_class, directory=str(directory))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        server.shutdown()
        server.server_close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--port", type=int, default=8000)
    args = parser.parse_args()
    with serve_directory(args.directory, args.port) as url, suppress(KeyboardInterrupt):
        print(f"Leastline is at {url}", flush=True)
        Event().wait()


if __name__ == "__main__":
    main()
