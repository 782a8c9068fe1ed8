import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.sources import datasets, downloads
from notebooks.common import find_judgment, load_corpus

CONTENT = b"text,label\nNA,0.5\n"
NAME = "argq/test_30k.csv"


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A server on loopback that stands in for the one pinned file."""
    served = tmp_path / "served"
    served.mkdir()
    (served / "file.csv").write_bytes(CONTENT)
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        url = f"http://127.0.0.1:{server.server_port}/file.csv"
        pins = tmp_path / "pins.tsv"
        pins.write_text(f"file\tsha256\turl\n{NAME}\t{hashlib.sha256(CONTENT).hexdigest()}\t{url}\n")
        monkeypatch.setattr(downloads, "_PINS", pins)
        monkeypatch.setenv("KPA_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("KPA_DATA_DIR", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield SimpleNamespace(url=url, file=served / "file.csv", requests=requests, cache=tmp_path / "cache")
        server.shutdown()


@pytest.fixture
def own_folder(tmp_path, monkeypatch, origin):
    (folder := tmp_path / "own").mkdir()
    monkeypatch.setenv("KPA_DATA_DIR", str(folder))
    return folder


def test_a_file_is_downloaded_once(origin):
    for _ in range(2):
        assert datasets.load_argq("test").to_dict("records") == [{"text": "NA", "label": 0.5}]
    assert len(origin.requests) == 1


def test_a_damaged_cached_file_is_downloaded_again(origin):
    downloads.fetch(NAME).write_bytes(CONTENT[:5])
    assert downloads.fetch(NAME).read_bytes() == CONTENT


def test_a_wrong_download_is_refused_and_not_kept(origin):
    origin.file.write_bytes(b"<html>Please sign in</html>")
    with pytest.raises(OSError, match="SHA256"):
        downloads.fetch(NAME)
    assert not [path for path in origin.cache.rglob("*") if path.is_file()]


def test_a_failed_download_says_what_to_fetch_and_where_to_put_it(origin):
    origin.file.unlink()
    with pytest.raises(OSError, match=f"Fetch {re.escape(origin.url)} .*DIR/{NAME}.*KPA_DATA_DIR"):
        downloads.fetch(NAME)


def test_the_data_folder_is_never_written_to(own_folder):
    assert downloads.fetch(NAME).read_bytes() == CONTENT
    assert not list(own_folder.iterdir())


def test_a_file_in_the_data_folder_is_checked_and_used(origin, own_folder):
    (path := own_folder / NAME).parent.mkdir()
    path.write_bytes(CONTENT)
    assert downloads.fetch(NAME) == path
    path.write_bytes(CONTENT[:-3])
    with pytest.raises(ValueError, match="damaged or another version"):
        downloads.fetch(NAME)
    assert not origin.requests


def test_a_misspelt_data_folder_is_an_error(own_folder):
    own_folder.rmdir()
    with pytest.raises(NotADirectoryError, match="KPA_DATA_DIR"):
        downloads.fetch(NAME)


def test_every_address_is_pinned_to_a_commit():
    for line in downloads._PINS.read_text().splitlines()[1:]:
        assert re.fullmatch(r"\S+\t[0-9a-f]{64}\thttps://\S+/[0-9a-f]{40}/\S+", line)


def test_the_sample():
    sample = kpa.load_sample()
    read = kpa.read_judgments(Path(__file__).parents[1] / "data" / "judgments")
    assert sample.dtypes.equals(read.dtypes.drop("argument_score"))
    assert len(sample) == sample["premise_id"].nunique() == sample["text"].nunique() == 149
    assert sample["document"].nunique() == 5
    assert set(sample["speaker"]) == {"applicant", "government", "court", "earlier_body", "third_party"}
    assert load_corpus("sample").equals(sample)


@pytest.mark.parametrize("judgment", [0, "0", "00", "00.txt"])
def test_a_judgment_is_found_from_a_notebook_parameter(judgment):
    sample = kpa.load_sample()
    assert find_judgment(sample, judgment) == "00 Halvek v. Ardenia"
    assert find_judgment(sample[:2].assign(document=["10.txt", "00.txt"]), judgment) == "00.txt"


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match="36.*00 Halvek.*04 Petrakin"):
        find_judgment(kpa.load_sample(), 36)
    for load, known in [
        (load_corpus, "echr, sample"),
        (kpa.load_argkp, "train, dev, test"),
        (datasets.load_argq, "train, test"),
        (datasets.load_published, "lexrank"),
    ]:
        with pytest.raises(ValueError, match=f"'other'.*{known}"):
            load("other")


def test_echr_has_the_papers_counts(data_dir):
    echr = kpa.load_echr()
    assert len(echr) == echr["premise_id"].nunique() == 1951
    assert echr["text"].nunique() == 1796
    assert echr.groupby("document").size().agg(["size", "min", "max"]).tolist() == [42, 8, 147]
    assert echr["text"][0].startswith("The Commission notes that the applicant was detained after")
    assert sum(len(judgment["arguments"]) for judgment in datasets.echr_corpus()) == 743


def test_argkp_and_argq(data_dir):
    arguments, key_points, labels = kpa.load_argkp()
    assert list(arguments) == ["premise_id", "text", "topic", "stance"]
    assert list(key_points) == ["key_point_id", "text", "topic", "stance"]
    assert (len(arguments), len(key_points), len(labels)) == (932, 36, 3458)
    assert len(labels.merge(arguments).merge(key_points, on=["key_point_id", "topic", "stance"])) == 3458
    quality = datasets.load_argq("test")
    assert len(quality) == 6315
    assert quality["label"][:2].tolist() == [0.738336771, 0.721727896]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("candidates", 341),
        ("candidates-pooled", 783),
        ("pagerank-quantitative", 197),
        ("pagerank-clustering", 139),
    ],
)
def test_published_outputs(data_dir, name, rows):
    table = datasets.load_published(name)
    assert len(table) == rows
    if name.startswith("candidates"):
        assert table["score"].between(0.9, 1).all()
    else:
        assert set(table["document"]) == set(kpa.load_echr()["document"])


@pytest.mark.parametrize("name", ["lexrank", "legal-pegasus"])
def test_published_summaries_stand_beside_their_own_premises(data_dir, name):
    released = pd.read_excel(data_dir / "published" / datasets.PUBLISHED[name], engine="calamine")
    expected = released[["name", "argument", "kp"]].map(lambda cell: " ".join(cell.split()))
    table = datasets.load_published(name)[["document", "text", "key_point"]]
    assert sorted(table.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())
