"""Running a program in a network namespace in which it reaches only the test's own servers.

As a script, this is the launcher inside the namespace. It listens on the given loopback ports,
sends the sockets to the test process, and executes the program. The test process relays each
connection to the same port of its own loopback interface.
"""

import fcntl
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress

NO_NETWORK = ["unshare", "--map-current-user", "--keep-caps", "--net"]
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x49


def run_isolated(command, ports, *, timeout, **options):
    """Return the exit code. `options` are those of `subprocess.Popen`."""
    parent, child = socket.socketpair()
    launcher = [sys.executable, __file__, str(child.fileno()), ",".join(map(str, ports))]
    with parent, child:
        process = subprocess.Popen(
            [*NO_NETWORK, *launcher, *command], pass_fds=[child.fileno()], **options
        )
        child.close()
        _, descriptors, _, _ = socket.recv_fds(parent, 1, len(ports))
    listeners = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    for listener in listeners:
        threading.Thread(target=_relay_connections, args=[listener], daemon=True).start()
    try:
        return process.wait(timeout)
    finally:
        process.kill()
        for listener in listeners:
            listener.shutdown(socket.SHUT_RDWR)
            listener.close()


def _relay_connections(listener):
    with suppress(OSError):
        while True:
            client, _ = listener.accept()
            server = socket.create_connection(listener.getsockname())
            for pair in ((client, server), (server, client)):
                threading.Thread(target=_copy_stream, args=pair, daemon=True).start()


def _copy_stream(source, destination):
    with suppress(OSError):
        while data := source.recv(65536):
            destination.sendall(data)
        destination.shutdown(socket.SHUT_WR)


def launch_program(descriptor, ports, *command):
    fcntl.ioctl(socket.socket(), _SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", _UP))
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in ports.split(",")]
    with socket.socket(fileno=int(descriptor)) as channel:
        socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
    os.execvp(command[0], command)


if __name__ == "__main__":
    launch_program(*sys.argv[1:])
