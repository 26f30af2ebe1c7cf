"""Print the text that an agent sends to its model, by standing in for the model on loopback.

It runs in a network namespace of its own, where loopback is all there is.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SET_INTERFACE_FLAGS, UP = 0x8914, 0x49
bodies = []


class StubModelHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_error(400)


def iter_strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from iter_strings(item)


def main():
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP))
    server = ThreadingHTTPServer(("127.0.0.1", 0), StubModelHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    stand_in = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
    stand_in |= {
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_MODEL": "any",
        "COPILOT_OFFLINE": "true",
    }
    command = [sys.argv[1], "-p", "hello"]
    subprocess.run(command, env=os.environ | stand_in, capture_output=True, timeout=120)
    sys.stdout.buffer.write("\n".join(iter_strings(json.loads(max(bodies, key=len)))).encode())


if __name__ == "__main__":
    main()
