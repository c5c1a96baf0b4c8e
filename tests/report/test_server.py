"""The guards of ``result.serve()``, tried on a server that each test starts on 127.0.0.1."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import pytest

import textsim


class Served:
    def __init__(self, port, token, outcome):
        self.port, self.token, self.outcome = int(port), token, outcome

    def ask(self, path, body=None, token=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        address = f"{path}?token={self.token if token is None else token}"
        content = None if body is None else json.dumps(body)
        connection.request(
            "GET" if body is None else "POST", address, content, {"Content-Type": "application/json", **headers}
        )
        with connection.getresponse() as response:
            return response.status, response.read().decode()


@pytest.fixture
def server(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor() as pool:
        result = textsim.dedup(["plum jam", "Plum jam!", "oil \ud800", "tar"], decisions=[(2, 3, True)])
        outcome, printed = pool.submit(result.serve, "answers.csv"), ""
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)/\?token=(\S+)\n", printed)):
            assert not outcome.done(), outcome.result()
            printed += capsys.readouterr().err
            time.sleep(0.01)
        served = Served(*found.groups(), outcome)
        try:
            yield served
        finally:
            if not outcome.done():
                served.ask("/finish", {})


def changing(*changes):
    return {"changes": changes, "version": -1, "result": -1}


def test_an_answer_is_in_the_file_at_once_and_in_the_result_that_is_returned(server):
    assert server.ask("/answer", changing([1, 0, False]))[0] == 200
    assert [line[:6] for line in Path("answers.csv").read_text().split()[1:]] == ["2,3,ye", "1,0,no"]
    server.ask("/finish", {})
    assert server.outcome.result(30).labels.tolist() == [0, 1, 2, 2]


def test_a_request_needs_the_token_and_the_servers_own_host_and_origin(server):
    assert server.ask("/")[0] == 200
    for wrong in (
        {"token": ""},
        {"token": "%ff"},
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        for status, text in (server.ask("/", **wrong), server.ask("/answer", changing([1, 0, False]), **wrong)):
            assert (status, "plum" in text) == (403, False)
    assert not Path("answers.csv").exists()


def test_no_file_is_served_and_a_bad_request_changes_nothing(server):
    Path("notes.txt").write_text("private")
    for path in ("/notes.txt", "/../notes.txt", "/static/page.css", "/finish"):
        assert server.ask(path)[0] == 404
    for body in (
        changing([9, 0, True]),
        changing([-1, 0, True]),
        changing([2, 3, "maybe"]),
        changing([1, 1, False]),
        [1],
    ):
        assert server.ask("/answer", body)[0] == 400
    assert server.ask("/views", {"pairs": [[0, -1]]})[0] == 400
    assert not Path("answers.csv").exists()
