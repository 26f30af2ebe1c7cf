"""Opening listening sockets in a sandbox's network namespace, for use outside it.

A socket stays in the namespace that created it, so the sandbox needs no relay program. Only a
single-threaded process can join a user namespace, so this file also runs as a script.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence

_NS_GET_USERNS = 0xB701  # ioctl_ns(2)
_DNS_PORT = 53


def open_listeners(pid: int, tcp_ports: Sequence[int]) -> list[socket.socket]:
    """Return a UDP socket on the DNS port, then one socket for each of `tcp_ports`."""
    if sys.platform != "linux":
        raise OSError("network namespaces require Linux")
    receiver, sender = socket.socketpair()
    with receiver, sender:
        result = subprocess.run(
            [sys.executable, "-I", "-S", __file__, str(pid), *map(str, tcp_ports)],
            stdin=sender.fileno(),
            capture_output=True,
        )
        if result.returncode:
            raise OSError(os.fsdecode(result.stderr).strip().rpartition("\n")[2])
        _, descriptors, _, _ = socket.recv_fds(receiver, 1, len(tcp_ports) + 1)
    return [socket.socket(fileno=descriptor) for descriptor in descriptors]


def _send_listeners(pid: int, tcp_ports: Sequence[int]) -> None:
    if sys.platform != "linux":
        raise OSError("network namespaces require Linux")
    import ctypes  # `os.setns` requires Python 3.12
    import fcntl

    libc = ctypes.CDLL(None, use_errno=True)
    network_namespace = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    owner = fcntl.ioctl(network_namespace, _NS_GET_USERNS)
    is_own = os.path.samestat(os.fstat(owner), os.stat("/proc/self/ns/user"))
    for namespace in [network_namespace] if is_own else [owner, network_namespace]:
        if libc.setns(namespace, 0):
            raise OSError(f"setns: {os.strerror(ctypes.get_errno())}")
    # The namespace has only loopback, which may not be up yet, so bind the wildcard address.
    resolver = socket.socket(type=socket.SOCK_DGRAM)
    resolver.bind(("", _DNS_PORT))
    listeners = [resolver, *(socket.create_server(("", port)) for port in tcp_ports)]
    socket.send_fds(socket.socket(fileno=0), [b"."], [item.fileno() for item in listeners])


if __name__ == "__main__":
    _send_listeners(int(sys.argv[1]), [int(port) for port in sys.argv[2:]])
