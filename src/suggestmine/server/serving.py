"""Start the server, where it is safe to."""

import re
import socket
from contextlib import closing, suppress
from pathlib import Path

from suggestmine.errors import InputError, SetupError, require_extra
from suggestmine.progress import QUIET, Progress

DEFAULT_PORT = 8765
_TOKEN = re.compile(r"[\x21-\x7e]{16,256}")
_MAX_CONNECTIONS = 256


def serve(
    folder: str | Path,
    *,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    token: str | None = None,
    proxy_host: str | None = None,
    progress: Progress = QUIET,
) -> None:
    """Serve a workspace until interrupted. Any `host` but loopback needs a `token`, as does
    a `proxy_host`: the name by which a proxy in front of this server is reached."""
    require_extra("serve", "fastapi", "uvicorn")
    import uvicorn

    from suggestmine.server.app import create_app
    from suggestmine.server.guard import host_name, is_loopback

    if token is None and (proxy_host or not is_loopback(host)):
        flag = f"--proxy-host {proxy_host}" if proxy_host else f"--host {host}"
        raise InputError(f"{flag} lets other machines in. Set SUGGESTMINE_TOKEN or give --token.")
    if proxy_host and not host_name(proxy_host):
        raise InputError(
            f"--proxy-host {proxy_host} is no host name. Leave out https:// and any path."
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError(
            "the token is too weak or odd. Give 16 to 256 ASCII characters, no spaces."
        )
    app = create_app(
        Path(folder),
        token=token,
        any_host=not is_loopback(host),
        proxy_host=proxy_host,
        progress=progress,
    )
    config = uvicorn.Config(
        app,
        log_level="warning",
        server_header=False,
        proxy_headers=False,
        ws="none",
        limit_concurrency=_MAX_CONNECTIONS,
    )
    with closing(_listen(host, port)) as listener, suppress(KeyboardInterrupt):
        name = f"[{host}]" if ":" in host else host
        progress.say(
            f"Serving {folder} at http://{name}:{listener.getsockname()[1]}/ until Ctrl+C."
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise SetupError(
            f"can't listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
