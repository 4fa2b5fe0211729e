import gzip
import hashlib
import json
import shutil
import ssl
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from loopback import serving
from project import CONFIG

from dichotomies.datasets import fetching
from dichotomies.datasets.catalogue import Catalogue
from dichotomies.datasets.downloading import download
from dichotomies.datasets.fetching import Patience
from dichotomies.datasets.own import prepare_own
from dichotomies.datasets.prepare import prepare
from dichotomies.errors import InputError
from dichotomies.tables.limits import LIMITS

PROJECT = Path(__file__).parents[2]
HASTY = Patience(attempts=3, first_wait=0, silence=10)
HEADER = b"@relation tiny\n@attribute id real\n@attribute x real\n@attribute y {a,b}\n@data\n"
TINY = HEADER + b"1,5,a\n2,6,b\n3,7,a\n4,8,b\n5,9,a\n"
DESCRIPTION = "/api/v1/json/data/7"
FILE = "/files/1007.arff"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.delenv("DICHOTOMIES_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        yield server


@pytest.fixture
def catalogue(site):
    """The real catalogue, with every address on the loopback server."""
    catalogue = Catalogue(PROJECT / "config" / "datasets.yaml")
    catalogue.sites = {"openml": f"{site.url}/api/v1/json/data", "keel": f"{site.url}/keel"}
    for entry in catalogue.datasets.values():
        entry.pop("fallback_url", None)
    return catalogue


@pytest.fixture
def tiny(site, catalogue, tmp_path):
    """Publishes openml/tiny, and returns where its download belongs."""
    (tmp_path / "tiny.arff").write_bytes(TINY)
    facts = prepare_own("tiny", {}, tmp_path / "tiny.arff").facts
    shape = {"rows": 5, "features": 2, "classes": 2}
    entry = {"fingerprint": facts["fingerprint"], "shape": shape}
    catalogue.datasets["openml/tiny"] = {"file": "tiny.arff", "openml_id": 7, **entry}
    catalogue.datasets["keel/tiny"] = {"file": "tiny-5-fold.zip", **entry}
    publish(site, 7, TINY)
    return tmp_path / "downloads" / "openml" / "tiny.arff"


def publish(site, number, content, **description):
    """As on OpenML: a description, whose URL has another number and redirects to the file."""
    description = {"url": f"{site.url}/download/{number + 1000}"} | description
    description["md5_checksum"] = hashlib.md5(content).hexdigest()
    file = f"/files/{number + 1000}.arff"
    site.answers |= {
        f"/api/v1/json/data/{number}": [json.dumps({"data_set_description": description}).encode()],
        f"/download/{number + 1000}": [(302, b"", ("Location", file))],
        file: [(200, gzip.compress(content), ("Content-Encoding", "gzip"))],
    }


def openml_error(code):
    return 412, json.dumps({"error": {"code": str(code), "message": "Sorry"}}).encode()


FAULTS = {
    "server error": (FILE, (503, b"")),
    "too many requests": (FILE, (429, b"")),
    "overload": (DESCRIPTION, openml_error(107)),
    "page for a description": (DESCRIPTION, b"<html>"),
    "page for a file": (FILE, b"<html>"),
    "cut off": (FILE, (200, TINY[:-6], ("Content-Length", len(TINY)))),
    "cut off unannounced": (FILE, (200, TINY[:-6], ("Content-Length", None))),
    "other content": (FILE, TINY.replace(b"9", b"0")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_survived(site, catalogue, tiny, fault):
    path, answer = FAULTS[fault]
    site.answers[path][:0] = [answer, answer]
    download(catalogue, tiny, None, HASTY)
    assert tiny.read_bytes() == TINY


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_ends_with_advice_and_no_file(site, catalogue, tiny, fault):
    path, answer = FAULTS[fault]
    site.answers[path] = [answer]
    with pytest.raises(InputError) as error:
        download(catalogue, tiny, None, HASTY)
    assert all(part in str(error.value) for part in ("openml/tiny", site.url, str(tiny), "demo"))
    assert site.asked.count(path) == HASTY.attempts
    assert not list(tiny.parent.iterdir())


def test_silence_and_endless_bodies_time_out(site, catalogue, tiny):
    with pytest.raises(InputError, match="timed out"):
        download(catalogue, tiny, None, HASTY._replace(total=-1))
    site.answers[DESCRIPTION] = ["silence"]
    with pytest.raises(InputError, match="timed out"):
        download(catalogue, tiny, None, HASTY._replace(silence=0.05))


@pytest.mark.parametrize(("answer", "said"), [(openml_error(111), "code 111"), ((404, b""), "404")])
def test_a_final_answer_is_not_retried(site, catalogue, tiny, answer, said):
    site.answers[DESCRIPTION] = [answer]
    with pytest.raises(InputError, match=said):
        download(catalogue, tiny, None, HASTY)
    assert site.asked == [DESCRIPTION]


def test_an_oversized_body_is_refused(site, catalogue, tiny, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes in a file", 1000)
    site.answers[FILE] = [(200, gzip.compress(bytes(5000)), ("Content-Encoding", "gzip"))]
    with pytest.raises(InputError, match="exceed the limit"):
        download(catalogue, tiny, None, HASTY)


def test_the_fallback_stands_in_for_the_site(site, catalogue, tiny):
    catalogue.datasets["openml/tiny"]["fallback_url"] = f"{site.url}/copy"
    site.answers |= {DESCRIPTION: [(500, b"")], "/copy": [TINY]}
    download(catalogue, tiny, None, HASTY)
    assert tiny.read_bytes() == TINY


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_bad_certificate_is_named_and_the_advice_works(catalogue, tiny, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", key, "-out", certificate], capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls) as secure:
        secure.answers["/openml/tiny.arff"] = [TINY]
        with pytest.raises(InputError, match=r"certificate could not .* REQUESTS_CA_BUNDLE"):
            download(catalogue, tiny, secure.url, HASTY)
        assert not secure.asked
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        download(catalogue, tiny, secure.url, HASTY)
    assert tiny.read_bytes() == TINY


def test_a_copy_without_folds_gets_the_stored_ones(site, catalogue, tiny, tmp_path):
    catalogue.datasets["keel/tiny"]["fallback_url"] = f"{site.url}/tiny.dat"
    site.answers["/tiny.dat"] = [HEADER + b"\n".join(TINY.removeprefix(HEADER).split()[::-1])]
    path = tmp_path / "keel" / "tiny-5-fold.zip"
    download(catalogue, path, None, HASTY)
    dataset = prepare(
        "keel/tiny", catalogue.entry("keel/tiny") | {"folds": [[4, 0], [1, 3, 2]]}, path
    )
    assert dataset.values[:, 0].tolist() == [4, 1, 3, 2, 5]
    assert dataset.folds(2).tolist() == [0, 0, 1, 1, 1]


def test_every_download_has_a_second_source():
    entries = Catalogue(PROJECT / "config/datasets.yaml").datasets
    papers = [*CONFIG["best_of_k"]["datasets"], *CONFIG["mental_images"]["datasets"]]
    assert [name for name in papers if "fallback_url" not in entries[name]] == ["builtin/led24"]


def test_keel_folds_are_fetched_and_kept(site, catalogue, tiny, tmp_path):
    with zipfile.ZipFile(tmp_path / "folds.zip", "w") as archive:
        for fold, row in enumerate(TINY.removeprefix(HEADER).split()[::-1], 1):
            archive.writestr(f"tiny-5-{fold}tst.dat", HEADER + row)
    site.answers["/keel/tiny-5-fold.zip"] = [(tmp_path / "folds.zip").read_bytes()]
    path = tmp_path / "keel" / "tiny-5-fold.zip"
    download(catalogue, path, None, HASTY)
    dataset = prepare("keel/tiny", catalogue.entry("keel/tiny"), path)
    assert dataset.values[dataset.folds(5) == 0].tolist() == [[5, 9]]


def test_a_mirror_is_the_only_place_asked(site, catalogue, tiny, monkeypatch):
    monkeypatch.setenv("DICHOTOMIES_MIRROR", f"{site.url}/empty")
    with pytest.raises(InputError, match=r"/empty/openml/tiny\.arff: HTTP 404"):
        download(catalogue, tiny, None, HASTY)
    site.answers["/full/openml/tiny.arff"] = [TINY]
    download(catalogue, tiny, f"{site.url}/full/", HASTY)
    assert site.asked == ["/empty/openml/tiny.arff", "/full/openml/tiny.arff"]


def test_a_file_placed_by_hand_is_kept_and_checked(site, catalogue, tiny):
    tiny.parent.mkdir(parents=True)
    tiny.write_bytes(TINY.replace(b"9", b"0"))
    download(catalogue, tiny, None, HASTY)
    assert not site.asked
    with pytest.raises(InputError, match=r"Refused openml/tiny: .*wrong content"):
        prepare("openml/tiny", catalogue.entry("openml/tiny"), tiny)


def test_any_openml_id_follows_its_description(site, catalogue, tmp_path):
    publish(site, 9999, TINY, default_target_attribute="x", row_id_attribute="id")
    site.answers["/files/10999.arff"].insert(0, TINY[:-6])  # only the checksum shows this
    spec = {"openml_id": 9999, "target": None}
    path = tmp_path / catalogue.files("own/mine", {"mine": spec})[0]
    download(catalogue, path, None, HASTY)
    dataset = prepare("own/mine", spec, path)
    assert (dataset.classes, dataset.values.shape) == (["5", "6", "7", "8", "9"], (5, 1))


def test_an_openml_file_may_have_another_encoding(site, catalogue, tmp_path):
    text = "@relation r\n@attribute x real\n@attribute y {é,ü}\n@data\n" + "1,é\n2,ü\n" * 3
    publish(site, 9999, text.encode("cp1252"))
    spec = {"openml_id": 9999}
    path = tmp_path / catalogue.files("own/mine", {"mine": spec})[0]
    download(catalogue, path, None, HASTY)
    with pytest.raises(InputError, match="set `encoding`"):
        prepare("own/mine", spec, path)
    assert prepare("own/mine", spec | {"encoding": "cp1252"}, path).classes == ["é", "ü"]


def test_real_files_arrive_from_both_sites(mirror, site, catalogue, tmp_path):
    publish(site, 62, (mirror / "openml/zoo.arff").read_bytes())
    site.answers["/keel/tae-5-fold.zip"] = [(mirror / "keel/tae-5-fold.zip").read_bytes()]
    for file in ("openml/zoo.arff", "keel/tae-5-fold.zip"):
        download(catalogue, tmp_path / file, None, HASTY)
        assert (tmp_path / file).read_bytes() == (mirror / file).read_bytes()


def test_the_wait_that_a_site_asks_for_is_kept(site, catalogue, tiny, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    site.answers["/a"] = [(429, b"", ("Retry-After", 7)), (503, b"", ("Retry-After", 9999))]
    with pytest.raises(InputError, match="asks to wait 9,999 seconds"):
        fetching.retried(lambda: fetching.get(f"{site.url}/a", HASTY), fetching.Patience())
    assert waits == [7]


@pytest.mark.parametrize("arff", [None, "/gone"])
def test_an_openml_dataset_may_be_parquet_alone(site, catalogue, tmp_path, arff):
    site.answers["/a.pq"] = [pd.DataFrame({"x": range(6), "y": [*"ababab"]}).to_parquet()]
    publish(site, 9999, b"", url=arff and site.url + arff, parquet_url=f"{site.url}/a.pq")
    spec = {"openml_id": 9999}
    path = tmp_path / catalogue.files("own/mine", {"mine": spec})[0]
    download(catalogue, path, None, HASTY)
    assert prepare("own/mine", spec, path).y.tolist() == [0, 1] * 3
