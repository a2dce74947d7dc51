"""A stand-in for GEO on loopback."""

import gzip
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

from genegui.data import specimens
from genegui.data.geo import Servers

CAPTCHA = b"<!DOCTYPE html><html><body>Are you a robot?</body></html>"


def _stub(accession):
    return re.sub(r"\d{1,3}$", "nnn", accession)


class GeoServer:
    """Serves `files` by path. `faults[path]` lists what to do first: a status, bytes, "drop" or "stall"."""

    def __init__(self):
        self.files, self.faults, self.requests = {}, {}, []
        self._closing = threading.Event()
        self._direct = patch.dict(os.environ, {"no_proxy": "127.0.0.1"})
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                owner._answer(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.servers = Servers(files=f"{self.address}/files/", web=f"{self.address}/web/")

    def __enter__(self):
        self._direct.start()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()
        self._direct.stop()

    def add_series(self, accession, platforms=("GPL1",), *, empty=False, text=None):
        """Publish the specimen study, or `text`. Returns the path of the last matrix."""
        folder = f"/files/series/{_stub(accession)}/{accession}/matrix/"
        self.files[folder] = b"<html>"
        for platform in platforms:
            name = f"{accession}{f'-{platform}' if len(platforms) > 1 else ''}_series_matrix.txt.gz"
            matrix = text or specimens.series_matrix(accession, platform, empty=empty)
            self.files[folder + name] = gzip.compress(matrix.encode())
            self.files[folder] += f'<a href="{name}">{name}</a>'.encode()
        return folder + name

    def add_data_set(self, accession):
        path = f"/files/datasets/{_stub(accession)}/{accession}/soft/{accession}.soft.gz"
        self.files[path] = gzip.compress(specimens.data_set(accession).encode())
        return path

    def add_annotation(self, platform="GPL1", *, curated=True):
        table = specimens.platform_table(platform).encode()
        path = f"/web/query/acc.cgi?targ=self&acc={platform}&form=text&view=data"
        if curated:
            path = f"/files/platforms/{_stub(platform)}/{platform}/annot/{platform}.annot.gz"
        self.files[path] = gzip.compress(table) if curated else table
        return path

    def add_counts(self, accession):
        name = f"{accession}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
        path = f"/web/download/?type=rnaseq_counts&acc={accession}&format=file&file={name}"
        self.files[path] = gzip.compress(specimens.counts_table().encode())
        return path

    def _answer(self, request):
        self.requests.append(request.path)
        path = request.path.removeprefix(self.address)  # As a proxy is asked.
        fault = self.faults[path].pop(0) if self.faults.get(path) else None
        body = fault if isinstance(fault, bytes) else self.files.get(path)
        if isinstance(fault, int) or body is None:
            request.send_error(fault if isinstance(fault, int) else 404)
            return
        request.send_response(200)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        request.wfile.write(body[: len(body) // 2] if fault in ("drop", "stall") else body)
        if fault == "stall":
            self._closing.wait(10)
