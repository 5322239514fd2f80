"""The review server on a real output folder, as a client on this machine meets it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import vidannot
from tests.clips import wait_until
from tests.conftest import DEMO
from vidannot.errors import UsageError
from vidannot.review.server import serve

JSON = {"Content-Type": "application/json"}


def ask(server, path, headers=None, body=None):
    connection = HTTPConnection(urlsplit(server).netloc)
    cookie = {"Cookie": f"vidannot-{urlsplit(server).port}=secret"}
    connection.request("POST" if body else "GET", path, body, cookie | (headers or {}))
    response = connection.getresponse()
    answer = response.status, response.read()
    connection.close()
    return answer


def rename(person, name):
    return json.dumps({"action": "rename", "person": person, "name": name})


def names(folder):
    return {person.id: person.name for person in vidannot.load(folder).people}


def test_video_is_served_in_ranges_even_without_its_link(server, demo_output):
    (link,) = (demo_output / "report/media").iterdir()
    link.unlink()
    answer = ask(server, f"/report/media/{link.name}", {"Range": "bytes=100-199"})
    assert answer == (206, DEMO.read_bytes()[100:200])


def test_only_the_report_is_served(server, demo_output):
    secret = demo_output.parent / "secret.txt"
    for file in (secret, demo_output / "diary.txt", demo_output / "inputs/mine.jpg"):
        file.write_text("private")
    (demo_output / "exports/link.txt").symlink_to(secret)
    assert ask(server, "/api/edit", JSON, rename("p1", "Ann"))[0] == 200
    for path in ("/", "/people.json", "/exports/shots.csv", "/report/people/p1.html"):
        assert ask(server, path)[0] == 200, path
    for path in (
        "/people.yaml",
        "/diary.txt",
        "/inputs/mine.jpg",
        "/.vidannot/store.sqlite",
        "/exports/link.txt",
        "/report",
        "/report/../diary.txt",
        "/report/%2e%2e/%2e%2e/secret.txt",
        "/report/a%00",
        f"/report/{'a' * 300}",
        f"/{secret}",
    ):
        assert ask(server, path)[0] == 404, path


def test_other_sites_and_host_names_are_refused(server, demo_output):
    for headers in (
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "https://example.org/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert ask(server, "/people.json", headers)[0] == 403, headers
        assert ask(server, "/api/edit", JSON | headers, rename("p1", "Ann"))[0] == 403, headers
    assert ask(server, "/api/edit", {"Content-Type": "text/plain"}, rename("p1", "Ann"))[0] == 415
    assert names(demo_output)["p1"] is None


@pytest.mark.parametrize("cookie", ["", "vidannot-{}=", "vidannot-{}=secre", "vidannot-1=secret"])
def test_another_user_of_the_machine_is_refused(server, demo_output, cookie):
    stranger = {"Cookie": cookie.format(urlsplit(server).port)}
    for path in ("/", "/people.json", "/?token=", "/?token=s%C3%A9cret", "/api/people"):
        assert ask(server, path, stranger)[0] == 403, path
    assert ask(server, "/api/edit", JSON | stranger, rename("p1", "Ann"))[0] == 403
    assert (names(demo_output)["p1"], ask(server, "/?token=secret", stranger)[0]) == (None, 200)


def test_the_browser_is_let_in_without_the_token_on_its_command_line(demo_output, tmp_path, page):
    script, asked = tmp_path / "browser", tmp_path / "asked"
    script.write_text(f'#!/bin/sh\necho "$1" > "{asked}.new" && mv "{asked}.new" "{asked}"\n')
    script.chmod(0o755)
    command = [sys.executable, "-m", "vidannot", "review", demo_output]
    environment = os.environ | {"BROWSER": str(script)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            token = re.search(r"token=(\S+)", process.stdout.readline())[1]
            wait_until(asked.exists)
            link = asked.read_text().strip()
            assert token not in link
            assert Path(urlsplit(link).path).parent.stat().st_mode & 0o077 == 0
            page.goto(link)
            page.locator(".card a").first.click()
            page.wait_for_url("**/report/people/*")
            assert page.evaluate("fetch('/api/people').then(reply => reply.status)") == 200
        finally:
            process.send_signal(signal.SIGINT)


def test_a_bad_edit_gets_its_reason(server):
    status, reason = ask(server, "/api/edit", JSON, rename("p99", "Ann"))
    assert (status, b"p99" in reason) == (409, True)
    for body in ("{", '{"action": "merge", "people": ["p1"]}'):
        assert ask(server, "/api/edit", JSON, body)[0] == 400


def test_simultaneous_edits_are_all_kept(server, demo_output):
    wanted = {person: f"Name of {person}" for person in names(demo_output)}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda pair: ask(server, "/api/edit", JSON, rename(*pair)), wanted.items()))
    assert names(demo_output) == wanted


def test_a_busy_port_is_one_line(demo_output):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(UsageError, match=f"port {port}: .*in use"):
            serve(demo_output, port, open_browser=False)


def test_ctrl_c_stops_quietly_during_a_stalled_download(demo_output):
    with (demo_output / "exports/large.bin").open("wb") as large:
        large.truncate(64 << 20)
    command = [sys.executable, "-m", "vidannot", "review", demo_output, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            link = urlsplit(re.search(r"http://\S+", process.stdout.readline())[0])
            connection = HTTPConnection(link.netloc)
            connection.request("GET", f"/exports/large.bin?{link.query}")
            with connection.getresponse() as stalled:
                assert stalled.status == 200
                process.send_signal(signal.SIGINT)
                assert process.communicate(timeout=60) == ("", "")
            assert process.returncode == 0
        finally:
            process.kill()
