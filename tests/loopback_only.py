"""Run a command where loopback is the only network, behind a proxy that records and refuses.

`unshare` starts this file as a script, in a new network namespace.
"""

import json
import os
import shutil
import socket
import socketserver
import subprocess
import sys
import threading

import pytest

_NOT_HERE = 77


def requests_of(command, environment):
    """The first line of each request that the command sends. Skips where it can't be cut off."""
    tools = [shutil.which(name, path=f"{os.environ['PATH']}:/sbin") for name in ("unshare", "ip")]
    if not all(tools):
        pytest.skip("needs Linux's unshare and ip, to make a network namespace")
    isolated = [tools[0], "--map-root-user", "--net"]
    if refusal := subprocess.run([*isolated, "true"], capture_output=True, text=True).stderr:
        pytest.skip(f"can't make a network namespace: {refusal.strip()}")
    inside = [*isolated, sys.executable, __file__, tools[1], *map(str, command)]
    done = subprocess.run(inside, env=environment, capture_output=True, text=True, timeout=600)
    if done.returncode == _NOT_HERE:
        pytest.skip("a new network namespace has more than loopback here")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


class _Proxy(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.rfile.readline(200).decode("latin-1").strip())
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")


def _watch(ip, *command):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(_NOT_HERE)
    subprocess.run([ip, "link", "set", "lo", "up"], check=True)
    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Proxy)
    proxy.requests = []
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{proxy.server_address[1]}"
    proxies = dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), address)
    subprocess.run(command, env=os.environ | proxies, check=True)
    sys.stdout.write(f"\n{json.dumps(proxy.requests)}\n")


if __name__ == "__main__":
    _watch(*sys.argv[1:])
