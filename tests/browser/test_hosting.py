"""Static hosts, insecure contexts and embedding."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.browser.conftest import DIST
from tests.documents import FIVE
from tests.programs import require_program
from tests.waiting import wait_until
from tools.serve import StaticHandler, serve_directory

EQUATION = "y = 0.9x + 1.3"
# nginx's default settings, with every path relative to a writable directory.
NGINX_CONFIG = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  sendfile on; tcp_nopush on; gzip on; access_log off;
  include {types}; default_type application/octet-stream;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {{ listen 127.0.0.1:{port}; root "{root}"; location / {{ try_files $uri $uri/ =404; }} }}
}}"""


@contextmanager
def run_nginx(directory):
    program = require_program("nginx", "/usr/sbin/nginx")
    build_info = subprocess.run([program, "-V"], capture_output=True, text=True, check=True).stderr
    types = Path(re.search(r"--conf-path=(\S+)", build_info)[1]).with_name("mime.types")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (directory / "nginx.conf").write_text(NGINX_CONFIG.format(types=types, port=port, root=DIST))
    with subprocess.Popen([program, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until((directory / "nginx.pid").exists)  # nginx writes this file once it is listening
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def test_site_works_on_default_nginx(device, tmp_path):
    with run_nginx(tmp_path) as home:
        user = device(home=home)().upload(FIVE.encode("utf-16"))
        assert user.equation == EQUATION


def test_service_worker_handles_cached_404_and_redirected_index(device):
    class DeployingHandler(StaticHandler):
        is_deploying = True

        def do_GET(self):
            is_missing = self.path.endswith("segno.bin") and DeployingHandler.is_deploying
            if not (is_missing or self.path.endswith("/index.html")):
                return super().do_GET()
            DeployingHandler.is_deploying &= not is_missing
            self.send_response(404 if is_missing else 308)
            self.send_header("Location", self.path.removesuffix("index.html"))
            self.send_header("Cache-Control", "max-age=3600")
            self.send_header("Content-Length", "0")
            return self.end_headers()

    with serve_directory(DIST, handler_class=DeployingHandler) as home:
        page = device(service_workers="allow", home=home, expected_errors=["404"])(None).page
        page.goto(home + "licences/")
        (library,) = DIST.glob("app-*/segno.bin")
        assert page.evaluate(f"fetch('../{library.relative_to(DIST)}').then(reply => reply.status)") == 404
        page.evaluate("navigator.serviceWorker.register('../sw.js').then(() => {})")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.goto(home + "licences/index.html")
        assert "pyodide-libraries" in page.inner_text("ul")


def test_copy_without_clipboard_api_shows_selected_text(device):
    user = device(script="delete Navigator.prototype.clipboard")().press("#example-five")
    user.press("#copy-equation")
    selected = "(box => box.value.slice(box.selectionStart, box.selectionEnd))(document.activeElement)"
    assert user.page.evaluate(selected) == EQUATION
    assert not user.press("#copy-dialog button").page.is_visible("#copy-dialog")


def test_embed_prints_its_plot_and_opens_in_full_with_edits(user, site):
    snippet = user.press("#example-five").export("Copy embed code").clipboard
    assert 'allow="clipboard-write"' in snippet
    user.open(re.search('src="(.*?)"', snippet)[1]).click_plot(0.3, 0.1)
    on_screen = user.page.locator("#plot").bounding_box()
    user.page.emulate_media(media="print")
    assert user.page.locator("#plot").bounding_box() == on_screen
    user.page.emulate_media(media="screen")
    with user.page.context.expect_page() as opened:
        user.press("#open-full")
    assert type(user)(opened.value).wait_until_ready().line == user.line
    assert user.line.point_count == 6
