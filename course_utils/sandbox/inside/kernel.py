"""Serve the grader's steps from inside a real kernel, where a warm parent cannot be forked."""

import socket

from IPython import get_ipython

from .runner import Runner


def main(port: int, token: str) -> None:
    runner = Runner(get_ipython())
    with socket.create_connection(("127.0.0.1", port)) as channel:
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.sendall(token.encode())
        runner.serve(channel, forked=False)
