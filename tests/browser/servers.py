"""Web servers on loopback, for the built site."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from tests.site.built import SITE, require

STOCK_TYPES = Path("/etc/nginx/mime.types")
# One process, which writes only in its own folder.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  include {types}; default_type application/octet-stream; access_log off;
  client_body_temp_path .; fastcgi_temp_path .; proxy_temp_path .;
  scgi_temp_path .; uwsgi_temp_path .;
  server {{ listen 127.0.0.1:{port}; location /course/ {{ alias "{site}/"; }}}}
}}
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(handler=QuietHandler):
    """Yield the address at which a handler serves the site."""
    handler = partial(handler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def program(name):
    """Return the path of a program that a test cannot do without."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    require(path, f"{name} is not on PATH; .ci/run shows how to install it.")
    return path


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def nginx(folder):
    """Yield the address at which nginx serves the site, below its root."""
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf"]
    require(STOCK_TYPES.exists(), f"nginx has no {STOCK_TYPES}.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = NGINX.format(types=STOCK_TYPES, port=port, site=SITE)
    (folder / "nginx.conf").write_text(settings, "utf-8")
    with running(*command, "-e", "stderr") as process:
        # It writes this file once it is listening.
        while not (folder / "nginx.pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/course"
