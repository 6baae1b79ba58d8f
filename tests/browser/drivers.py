"""Firefox over WebDriver BiDi and WebKitGTK over WebDriver, as Debian packages them."""

import itertools
import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import websocket

from tests.programs import require_program
from tests.waiting import wait_until

_CONTROL, ENTER = "\ue009", "\ue007"


@contextmanager
def _run_process(command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait(timeout=30)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class _Driver:
    def __init__(self, open_page, evaluate, perform):
        self.open, self.evaluate, self._perform = open_page, evaluate, perform

    def drag(self, *positions):
        start, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in positions)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform([{"type": "pointer", "id": "mouse", "actions": [start, down, *rest, up]}])

    def click(self, x, y):
        self.drag((x, y))

    def type(self, text):
        self._send_keys([(kind, key) for key in text for kind in ("keyDown", "keyUp")])

    def press_with_control(self, key):
        self._send_keys([("keyDown", _CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", _CONTROL)])

    def _send_keys(self, strokes):
        self._perform(
            [{"type": "key", "id": "keys", "actions": [{"type": t, "value": v} for t, v in strokes]}]
        )


@contextmanager
def launch_firefox(home_directory):
    command = [
        require_program("firefox-esr", "firefox"),
        "--headless",
        "--profile",
        home_directory,
        "--remote-debugging-port",
        "0",
    ]
    log_path = home_directory / "stderr.log"
    with (
        log_path.open("w") as log,
        _run_process(command, stderr=log, env=os.environ | {"HOME": str(home_directory)}),
    ):
        url = wait_until(lambda: re.search(r"(ws://\S+)\n", log_path.read_text()), timeout=90)[1]
        connection = websocket.create_connection(f"{url}/session", timeout=120, suppress_origin=True)
        ids = itertools.count(1)

        def send_command(method, **params):
            connection.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            while "id" not in (reply := json.loads(connection.recv())):
                pass
            assert reply["type"] == "success", reply
            return reply["result"]

        send_command("session.new", capabilities={})
        tab = {"context": send_command("browsingContext.create", type="tab")["context"]}
        yield _Driver(
            lambda url: send_command("browsingContext.navigate", url=url, wait="complete", **tab),
            lambda code: send_command("script.evaluate", expression=code, target=tab, awaitPromise=True)[
                "result"
            ].get("value"),
            lambda actions: send_command("input.performActions", actions=actions, **tab),
        )


@contextmanager
def launch_webkit(home_directory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        require_program("xvfb-run"),
        "-a",
        "-s",
        "-screen 0 1400x1000x24",
        require_program("WebKitWebDriver"),
        f"--port={port}",
    ]

    def send_command(path, **body):
        request = Request(
            f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    with _run_process(command, env=os.environ | {"HOME": str(home_directory)}, stderr=subprocess.DEVNULL):
        wait_until(lambda: _is_listening(port))
        session = "session/" + send_command("session", capabilities={})["sessionId"]
        yield _Driver(
            lambda url: send_command(f"{session}/url", url=url),
            lambda code: send_command(f"{session}/execute/sync", script=f"return {code}", args=[]),
            lambda actions: send_command(f"{session}/actions", actions=actions),
        )
