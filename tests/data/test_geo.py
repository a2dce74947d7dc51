"""Downloads, from a server on loopback only."""

import gzip
import socket

import pytest

from genegui.data import download, geo, specimens
from genegui.data.loading import MatrixNeeded, read_study
from genegui.errors import Cancelled, InputError
from tests.data.geo_server import CAPTCHA, GeoServer
from tests.data.helpers import noted


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "RETRY_SECONDS", (0, 0))
    with GeoServer() as server:
        yield server


@pytest.fixture
def fetch(server, tmp_path):
    def fetch(accession="GSE14520", *arguments, servers=server.servers, cache=tmp_path, **keywords):
        return geo.fetch(accession, *arguments, servers=servers, cache=cache, **keywords)

    return fetch


@pytest.mark.parametrize("curated", [True, False])
def test_a_series_comes_with_its_annotation_and_is_cached(server, fetch, curated):
    assert server.add_series("GSE14520") == "/files/series/GSE14nnn/GSE14520/matrix/GSE14520_series_matrix.txt.gz"
    server.add_annotation(curated=curated)
    paths = fetch(" gse14520 ")
    assert read_study(paths).symbols[0] == "SYM7157"
    server.requests.clear()
    assert fetch() == paths
    assert server.requests == []


def test_a_data_set(server, fetch):
    assert server.add_data_set("GDS507") == "/files/datasets/GDSnnn/GDS507/soft/GDS507.soft.gz"
    assert read_study(fetch("GDS507")).columns["class"] == specimens.CLASSES


@pytest.mark.parametrize("faults", [["drop"], [429, 503]])
def test_passing_faults_are_retried(server, fetch, faults):
    server.faults[server.add_series("GSE14520")] = faults
    assert read_study(fetch()).genes == specimens.GENES


def test_retries_wait_longer_each_time(server, fetch, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(download, "RETRY_SECONDS", (1, 2))
    monkeypatch.setattr(download, "monotonic", lambda: clock[0])
    monkeypatch.setattr(download, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    server.faults[server.add_series("GSE14520")] = [429, 429]
    fetch()
    assert clock[0] == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        (["drop"] * 3, "connection dropped.*browser from http://127.0.0.1.*GSE14520_series_matrix.txt.gz"),
        ([429] * 3, "busy .error 429"),
        ([404], "not found.*Check the accession"),
        ([403], "refused"),
        ([CAPTCHA], "web page.*browser"),
        ([gzip.compress(specimens.series_matrix("GSE14520").encode())[:-30]], "cut short"),
        ([specimens.series_matrix("GSE999").encode()], "another file"),
    ],
)
def test_failures_are_explained_and_leave_nothing_in_the_cache(server, fetch, tmp_path, faults, message):
    server.faults[server.add_series("GSE14520")] = faults
    with pytest.raises(InputError, match=message):
        fetch()
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_cache_is_replaced(server, fetch):
    server.add_series("GSE14520")
    fetch()[0].write_bytes(b"\x1f\x8b damaged")
    assert read_study(fetch()).genes == specimens.GENES


def test_offline_it_says_what_to_fetch_in_a_browser(server, fetch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}/"
        with pytest.raises(InputError, match=f"GSE14520_series_matrix.*no connection.*browser from {address}series/"):
            fetch(servers=geo.Servers(address, address))


def test_several_platforms_are_a_choice(server, fetch):
    server.add_series("GSE14520", ("GPL571", "GPL3921"))
    with pytest.raises(geo.PlatformChoice) as choice:
        fetch()
    assert choice.value.platforms == ("GPL571", "GPL3921")
    assert read_study(fetch(platform="GPL3921")).reading.layout.platform == "GPL3921"


def test_an_empty_table_takes_ncbis_counts_or_asks_for_them(server, fetch):
    server.add_series("GSE14520", empty=True)
    server.faults[server.add_counts("GSE14520")] = [CAPTCHA]
    with pytest.raises(MatrixNeeded, match="Add the table of counts"):
        read_study(fetch())
    study = read_study(fetch())
    assert (study.scale, study.columns["class"], study.symbols[0]) == ("counts", specimens.CLASSES, "TP53")


def test_a_failed_annotation_does_not_block_the_study(server, fetch):
    server.add_series("GSE14520", text="!Series_type\tprofiling by array\n" + specimens.series_matrix("GSE14520"))
    server.faults[server.add_annotation(curated=False)] = [CAPTCHA]
    assert noted(read_study(fetch()), "annotation file for GPL1")


def test_a_stalled_download_can_be_cancelled(server, fetch, tmp_path):
    path = server.add_series("GSE14520")
    server.faults[path] = ["stall"]

    def cancel(*_):
        if path in server.requests:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch("GSE14520", cancel)
    assert not list(tmp_path.glob("*.gz"))


def test_the_systems_proxy_is_used(server, fetch, monkeypatch):
    path = server.add_series("GSE14520")
    with monkeypatch.context() as patch:
        for name in ("no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        patch.setenv("http_proxy", server.address)
        fetch()
    assert server.address + path in server.requests


def test_a_cache_that_cannot_be_written_is_explained(server, fetch, write):
    server.add_series("GSE14520")
    with pytest.raises(InputError, match="could not be saved"):
        fetch(cache=write("file", "") / "cache")


@pytest.mark.parametrize("text", ["", "GSM1", "GSE", "../GSE1", "GSE1; x"])
def test_only_accessions_are_requested(server, fetch, text):
    with pytest.raises(InputError, match="is not the accession"):
        fetch(text)
    assert server.requests == []
