"""One file over HTTP: with retries, promptly cancellable, and through the system's proxy and certificates."""

import ssl
import threading
from concurrent.futures import Future, wait
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import requests
import truststore
from requests.adapters import HTTPAdapter

from genegui.progress import Progress

RETRY_SECONDS: tuple[float, ...] = (1, 2, 4)
MAX_BYTES = 8_000_000_000
_TIMEOUT_SECONDS = (10, 60)
_MAX_RETRY_AFTER_SECONDS = 60
_POLL_SECONDS = 0.05


class DownloadError(Exception):
    """The message completes "could not be downloaded: ..."."""

    def __init__(self, reason: str, *, status: int = 0, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.retry_after = retry_after  # None if trying again would not help.


def download(address: str, target: Path, progress: Progress, stage: str) -> None:
    """Write `address` to `target`. After a failure, `target` is the caller's to remove."""
    for pause in (*RETRY_SECONDS, None):
        try:
            return _Transfer(address, target).run(progress, stage)
        except DownloadError as error:
            if pause is None or error.retry_after is None:
                raise
            until = monotonic() + max(pause, error.retry_after)
            while monotonic() < until:
                progress(0, f"{stage}: {error}; trying again")
                sleep(_POLL_SECONDS)
    return None


class _SystemCertificates(HTTPAdapter):
    """Hospitals and universities often sign traffic with a certificate that only the system knows."""

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


class _Transfer:
    """Runs in a thread of its own, because a socket that is waiting cannot be interrupted."""

    def __init__(self, address: str, target: Path) -> None:
        self._address, self._target = address, target
        self._abandoned = threading.Event()
        self._outcome: Future[None] = Future()
        self._received = self._expected = 0

    def run(self, progress: Progress, stage: str) -> None:
        progress(0, stage)
        thread = threading.Thread(target=self._work, name="download", daemon=True)
        thread.start()
        try:
            while not wait([self._outcome], _POLL_SECONDS).done:
                fraction = min(self._received / self._expected, 1) if self._expected else 0
                progress(fraction, f"{stage} ({self._received / 1e6:.1f} MB)")
        finally:
            self._abandoned.set()
            thread.join(4 * _POLL_SECONDS)
        self._outcome.result()

    def _work(self) -> None:
        try:
            self._receive()
        except requests.exceptions.SSLError:
            self._outcome.set_exception(DownloadError("this computer does not trust the server's certificate"))
        except requests.RequestException:
            reason = "the connection dropped" if self._expected else "there is no connection to GEO"
            self._outcome.set_exception(DownloadError(reason, retry_after=0))
        except Exception as error:  # Raised again in the caller's thread.
            self._outcome.set_exception(error)
        else:
            self._outcome.set_result(None)

    def _receive(self) -> None:
        with requests.Session() as session:
            session.mount("https://", _SystemCertificates())
            with session.get(self._address, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                _check_status(response)
                self._expected = _number(response.headers.get("Content-Length", ""))
                if self._abandoned.is_set():
                    return
                with self._target.open("wb") as file:
                    for chunk in response.iter_content(1 << 16):
                        if self._abandoned.is_set():
                            return
                        self._received += file.write(chunk)
                        if max(self._received, self._expected) > MAX_BYTES:
                            raise DownloadError(f"it is past the limit of {MAX_BYTES / 1e9:g} GB")


def _check_status(response: requests.Response) -> None:
    status = response.status_code
    if status == 429 or status >= 500:
        pause = min(_number(response.headers.get("Retry-After", "")), _MAX_RETRY_AFTER_SECONDS)
        raise DownloadError(f"GEO is busy (error {status})", status=status, retry_after=pause)
    if status != 200:
        reason = "GEO has no such file" if status == 404 else "the request was refused"
        raise DownloadError(f"{reason} (error {status})", status=status)


def _number(header: str) -> int:
    return int(header[:18]) if header.isdecimal() else 0
