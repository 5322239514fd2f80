"""A loopback server that behaves like archive.org, and serves plain files too.

with FakeArchive() as server:
    item = server.add_item("news-1", {"news.mp4": video_bytes}, title="News", collection="news")
    direct = server.add_file("clip.mp4", video_bytes)
    settings = DownloadSettings(folder=..., archive_url=server.url)
"""

import hashlib
import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: int | None = None
    """Hang up after this many bytes of the body."""
    stall: float = 0
    """Seconds of silence before hanging up."""
    delay: float = 0
    """Seconds of silence before answering."""


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    time: float


def json_reply(value):
    return Reply(json.dumps(value).encode(), headers={"Content-Type": "application/json"})


class FakeArchive:
    def __init__(self, page_size=100, tls=None):
        self.page_size, self._tls = page_size, tls
        self.items = {}
        """The metadata service's replies, by identifier."""
        self.files = {}
        """Bytes, by path. An item's files are at /storage/ID/NAME."""
        self.requests = []
        self._faults = defaultdict(list)
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.archive = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if self._tls else ''}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add_item(self, identifier, files, **metadata):
        """Return the item's link. Each file is bytes, or a dict of `data` and its other fields."""
        entries = []
        for name, file in files.items():
            fields = dict(file) if isinstance(file, dict) else {"data": file}
            data = self.files[f"/storage/{identifier}/{name}"] = fields.pop("data", b"film")
            source = "derivative" if "original" in fields else "original"
            facts = {"size": str(len(data)), "md5": hashlib.md5(data).hexdigest()}
            entries.append({"name": name, "source": source} | facts | fields)
        metadata = {"identifier": identifier, "mediatype": "movies"} | metadata
        self.items[identifier] = {"metadata": metadata, "files": entries}
        self.items[identifier]["item_size"] = sum(int(entry["size"] or 0) for entry in entries)
        return f"{self.url}/details/{identifier}"

    def add_collection(self, identifier, **metadata):
        """Return its link. Its members are the items added with `collection=identifier`."""
        return self.add_item(identifier, {}, mediatype="collection", **metadata)

    def add_file(self, name, data):
        """Return a direct link."""
        self.files[f"/media/{name}"] = data
        return f"{self.url}/media/{quote(name)}"

    def fail(self, prefix, *faults):
        """Spoil the next requests whose path starts so, one fault each.

        A fault is a Reply to send instead, a dict of changes to the true Reply, or None.
        """
        self._faults[prefix].extend(faults)

    def asked(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def answer(self, request):
        self.requests.append(request)
        queues = (q for prefix, q in self._faults.items() if q and request.path.startswith(prefix))
        fault = next(queues, [None]).pop(0)
        if isinstance(fault, Reply):
            return fault
        return Reply(**vars(self._true_answer(request)) | (fault or {}))

    def _true_answer(self, request):
        service, _, rest = request.path[1:].partition("/")
        if service == "metadata":
            return json_reply(self.items.get(rest, {}))
        if request.path == "/services/search/v1/scrape":
            return json_reply(self._scrape(request.query))
        if service == "download":
            if self._is_private(*rest.split("/", 1)) and "Cookie" not in request.headers:
                return Reply(status=403)
            return Reply(status=302, headers={"Location": f"{self.url}/storage/{quote(rest)}"})
        if request.path in self.files:
            return _file_reply(self.files[request.path], request.headers.get("Range"))
        return Reply(status=404)

    def _is_private(self, identifier, name=""):
        files = self.items.get(identifier, {}).get("files", [])
        return any(file["name"] == name and file.get("private") for file in files)

    def _scrape(self, query):
        """Understands `field:value` terms joined by AND. With `count`, it ignores the cursor."""
        terms = re.findall(r"(\w+):([\w.-]+)", query["q"])
        found = [
            item["metadata"] | {"item_size": item["item_size"]}
            for _, item in sorted(self.items.items())
            if all(item.get("metadata", {}).get(key) == value for key, value in terms)
        ]
        start = 0 if "count" in query else int(query.get("cursor", 0))
        end, fields = start + self.page_size, query["fields"].split(",")
        items = [{key: each[key] for key in fields if key in each} for each in found[start:end]]
        page = {"items": items, "total": len(found) - start}
        return page | ({"cursor": str(end)} if end < len(found) else {})


def _file_reply(data, wanted):
    headers = {"Content-Type": "video/mp4", "ETag": f'"{hashlib.md5(data).hexdigest()}"'}
    if not wanted:
        return Reply(data, headers=headers)
    first, last = wanted.removeprefix("bytes=").split("-")
    start, end = int(first), min(int(last or len(data)) + 1, len(data))
    if start >= len(data):
        return Reply(status=416)
    headers["Content-Range"] = f"bytes {start}-{end - 1}/{len(data)}"
    return Reply(data[start:end], 206, headers)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        archive, parts = self.server.archive, urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(parts.query).items()}
        reply = archive.answer(Request(unquote(parts.path), query, self.headers, time.time()))
        archive._closing.wait(reply.delay)
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body[: reply.cut])
        archive._closing.wait(reply.stall)

    def log_message(self, *arguments):
        pass
