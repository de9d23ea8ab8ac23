"""A small Open Gaze server on loopback, which plays a trial in shares of the screen."""

import re
import socket
import threading
import time

import numpy as np


class OpenGazeServer:
    """It hangs up in the middle of record `drop_at`, and goes on from it for the next client.

    In `real_time`, each record goes when it is due, and `sent` has the Unix time at which it went.
    """

    def __init__(self, trial, *, drop_at=None, real_time=False):
        self.trial, self.drop_at, self.real_time = trial, drop_at, real_time
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sent, self.done = [], threading.Event()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with self.listener:
            while len(self.sent) < self.trial.samples:
                with self.listener.accept()[0] as client:
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._play(client, self._listen(client))

    def _play(self, client, enabled):
        began = time.time() - self.trial.seconds[len(self.sent)]
        for row in range(len(self.sent), self.trial.samples):
            if self.real_time:
                time.sleep(max(began + self.trial.seconds[row] - time.time(), 0))
            record = self._record(row, enabled).encode()
            client.sendall(record[:-8])  # TCP keeps no boundaries.
            if row == self.drop_at:
                self.drop_at = None
                return
            self.sent.append(time.time())
            client.sendall(record[-8:])
        self.done.wait(60)

    def _listen(self, client):
        enabled = set()
        with client.makefile("rb") as lines:
            while "DATA" not in enabled:
                line = lines.readline().decode()
                name = re.fullmatch(r'<SET ID="ENABLE_SEND_(\w+)" STATE="1" />\r\n', line)[1]
                enabled.add(name)
                client.sendall(f'<ACK ID="ENABLE_SEND_{name}" STATE="1" />\r\n'.encode())
        return enabled

    def _record(self, row, enabled):
        seconds, x, y = (axis[row] for axis in (self.trial.seconds, self.trial.x, self.trial.y))
        # A lost sample still has numbers.
        point = (0.5, 0.5, 0) if np.isnan(x) else (x, y, 1)
        fields = {
            "TIME": f'TIME="{seconds:.5f}"',
            "POG_BEST": 'BPOGX="{:.5f}" BPOGY="{:.5f}" BPOGV="{}"'.format(*point),
        }
        return f"<REC {' '.join(text for name, text in fields.items() if name in enabled)} />\r\n"
