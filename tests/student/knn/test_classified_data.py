"""Classified Data arrives from a loopback server, the cache or a nearby file, or a stand-in says why not."""

import hashlib
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from course_utils.student.knn import classified_data as data

SAMPLE = b",WTT,TARGET CLASS\n0,0.5,1\n1,0.25,0\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/silent":
            self.server.finished.wait()
        elif self.path == "/missing":
            self.send_error(404)
        elif self.path == "/garbled":
            self.wfile.write(b"not HTTP at all\r\n")
        else:
            content = self.server.content
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"/changed": content[::-1], "/cut": content[:10]}.get(self.path, content))

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("COURSE_DATA")


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.requests, server.finished = SAMPLE, 0, threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def sample(monkeypatch):
    """A tiny table plays the real file, so that these tests run where that is absent."""
    monkeypatch.setattr(data, "SHA256", hashlib.sha256(SAMPLE).hexdigest())
    return read(SAMPLE)


def read(content):
    return pd.read_csv(io.BytesIO(content), index_col=0)


def test_the_real_file_downloads_as_the_one_line_fix_reads_it(server, real_data, capsys):
    server.content = real_data.read_bytes()
    url = f"{server.address}/Classified%20Data"
    table = data.load_classified_data(url)
    assert table.equals(pd.read_csv(url, index_col=0))
    assert list(table.columns) == [*data.FEATURES, data.LABEL]
    assert table.loc[0, "WTT"] == pytest.approx(0.913917, abs=1e-6)
    assert capsys.readouterr().out == ""


def test_the_real_file_with_one_digit_changed_is_refused(server, real_data, capsys):
    server.content = real_data.read_bytes().replace(b"0.9139", b"0.9138", 1)
    assert data.load_classified_data(server.address).equals(read(data.stand_in()))
    assert "checksum" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("changed", "checksum"),
        ("cut", "checksum"),
        ("missing", "Not Found"),
        ("garbled", "could not be read"),
    ],
)
def test_a_failed_download_gives_the_stand_in_and_is_not_cached(server, sample, capsys, path, reason):
    assert data.load_classified_data(f"{server.address}/{path}").equals(read(data.stand_in()))
    said = capsys.readouterr()
    assert reason in said.out and "stand-in" in said.out and "will differ" in said.out
    assert said.err == ""
    assert not Path("cache").exists()


def test_a_silent_server_times_out(server, monkeypatch, capsys):
    monkeypatch.setattr(data, "TIMEOUT_SECONDS", 0.2)
    assert len(data.load_classified_data(f"{server.address}/silent")) == 1000
    assert "timed out" in capsys.readouterr().out


def test_the_second_load_comes_from_the_cache(server, sample):
    assert data.load_classified_data(server.address).equals(sample)
    assert data.load_classified_data(server.address).equals(sample)
    assert server.requests == 1


def test_a_damaged_cache_is_replaced(server, sample):
    data.load_classified_data(server.address)
    [cached] = Path("cache").rglob(data.FILE_NAME)
    cached.write_bytes(SAMPLE[:9])
    assert data.load_classified_data(server.address).equals(sample)
    assert cached.read_bytes() == SAMPLE


def test_a_cache_that_cannot_be_written_costs_nothing(server, sample, capsys):
    Path("cache").write_text("a file where the folder should be")
    assert data.load_classified_data(server.address).equals(sample)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("name", ["Classified Data", "Classified Data.csv", "Classified Data.txt"])
def test_a_file_beside_the_notebook_needs_no_download(server, sample, name):
    Path(name).write_bytes(SAMPLE)
    assert data.load_classified_data(server.address).equals(sample)
    assert server.requests == 0


def test_a_changed_file_beside_the_notebook_is_passed_over_and_named(server, sample, capsys):
    Path("Classified Data.csv").write_bytes(SAMPLE.replace(b",", b";"))
    data.load_classified_data(f"{server.address}/missing")
    assert "'Classified Data.csv' here is not the lesson's" in capsys.readouterr().out
    assert data.load_classified_data(server.address).equals(sample)


@pytest.mark.parametrize("as_url", [False, True])
def test_course_data_replaces_the_address(server, sample, monkeypatch, as_url):
    Path("copy").write_bytes(SAMPLE)
    monkeypatch.setenv("COURSE_DATA", server.address if as_url else "copy")
    assert data.load_classified_data(f"{server.address}/missing").equals(sample)
    assert server.requests == as_url


def test_the_stand_in_is_seeded_balanced_and_learnable():
    assert data.stand_in().splitlines()[1].startswith(b"0,1.735834,1.029356,")
    table = read(data.stand_in())
    assert list(table.columns) == [*data.FEATURES, data.LABEL]
    labels = table.pop(data.LABEL)
    assert labels.value_counts().to_dict() == {0: 500, 1: 500}
    one, many = (cross_val_score(KNeighborsClassifier(k), table, labels).mean() for k in (1, 21))
    assert 0.8 < one < many < 0.98
