"""A real nginx on loopback: a static file server, or a reverse proxy that terminates TLS."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

import pytest
import trustme

from tests.support.machine import PROXY_CA_VARIABLE
from tests.support.server import Server, find_free_port

_CONFIGURATION = """
user root; daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    {upstream}
    server {{ {directives} }}
}}
"""
_PROXY_DIRECTIVES = """
listen 127.0.0.1:{port} ssl; ssl_certificate server.pem; ssl_certificate_key server.pem;
client_max_body_size 76m;
location / {{ proxy_pass {upstream}; proxy_set_header X-Forwarded-For $remote_addr; }}
"""


@contextmanager
def run_nginx(directory, port, directives, upstream=""):
    """`directives` configure one server, which must listen on `port`."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    configuration = _CONFIGURATION.format(directives=directives, upstream=upstream)
    (directory / "nginx.conf").write_text(configuration)
    with subprocess.Popen(
        [program, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]
    ) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield
        finally:
            process.terminate()


@cache
def _get_authority():
    """All proxies share one CA, because a process has only one `REQUESTS_CA_BUNDLE`."""
    return trustme.CA()


class ProxiedServer(Server):
    """A server whose `url` is an HTTPS proxy. `requests` and the command trust its CA."""

    cookie_name = "__Host-skillward"

    def __init__(self, root, *options, **keywords):
        super().__init__(root, *options, **keywords)
        self._root, self._upstream_url, self._proxy_port = root, self.url, find_free_port()
        self.url = f"https://127.0.0.1:{self._proxy_port}"
        self.options = (*options, "--public-url", self.url)

    def __enter__(self):
        authority, ca_file = _get_authority(), self._root / "ca.pem"
        authority.cert_pem.write_to_path(ca_file)
        certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        certificate.write_to_path(self._root / "server.pem")
        directives = _PROXY_DIRECTIVES.format(port=self._proxy_port, upstream=self._upstream_url)
        with ExitStack() as stack:
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            for variable in ("REQUESTS_CA_BUNDLE", PROXY_CA_VARIABLE):
                patch.setenv(variable, str(ca_file))
            stack.enter_context(run_nginx(self._root, self._proxy_port, directives))
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        with self._cleanup:
            self.stop()
