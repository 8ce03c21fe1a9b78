"""Serve the grader's steps from a Python of their own, where a warm parent cannot be forked."""

import os
import socket
import sys

from .runner import new_runner


def main(port: int) -> None:
    runner = new_runner()
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    with socket.create_connection(("127.0.0.1", port)) as channel:
        channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        channel.sendall(f"{os.environ.pop('COURSE_TOKEN')} {os.getpid()}".encode())
        runner.serve(channel, forked=False)
