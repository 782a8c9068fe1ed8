"""Encoding, the vector cache, and work on a cluster."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading

import joblib
import numpy as np
import pandas as pd
import pytest

import kpa_lib as kpa
from kpa_lib.embedding import DEFAULT_ENCODER, embed
from kpa_lib.runtime import cache, conversion, network
from kpa_lib.runtime.backend import backend
from kpa_lib.runtime.hub import fingerprint, model_folder

TEXTS = kpa.load_sample()["text"].tolist()[:40]


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("KPA_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("KPA_NO_CACHE", raising=False)
    return tmp_path / "vectors" / "vectors.sqlite"


class Lengths:
    """Stands in for a model, and records what it was asked."""

    def __init__(self, fail_after=None):
        self.seen, self.fail_after = [], fail_after

    def __call__(self, texts):
        if self.fail_after is not None and len(self.seen) >= self.fail_after:
            raise KeyboardInterrupt
        self.seen += texts
        return np.array([[len(text)] * 64 for text in texts], float)


def test_int8_vectors_agree_with_sentence_transformers():
    assert (embed(TEXTS) * embed(TEXTS, model_folder(DEFAULT_ENCODER))).sum(axis=1).mean() > 0.995


def test_a_vector_depends_on_neither_its_batch_nor_the_cache(monkeypatch):
    embed(TEXTS)
    stored = embed(TEXTS)
    monkeypatch.setenv("KPA_NO_CACHE", "1")
    assert np.array_equal(embed(TEXTS[::-1])[::-1], stored)
    assert np.array_equal(np.concatenate([embed([text]) for text in TEXTS]), stored)


def test_torch_stands_in_where_the_fast_runtime_is_missing(monkeypatch):
    premises, points = (
        ["The search had no basis in law.", "The search was lawful."],
        ["The search was unlawful."],
    )
    monkeypatch.setattr(network, "backend", lambda: "int8")
    fast = kpa.match(premises, points, threshold=0).matches["score"]
    monkeypatch.setattr(network, "backend", lambda: "cpu")
    slow = kpa.match(premises, points, threshold=0).matches["score"]
    assert slow.tolist() == pytest.approx(fast.tolist(), abs=0.05) and not slow.equals(fast)


@pytest.mark.parametrize("by_folder", [False, True])
def test_the_end_of_a_long_text_counts(by_folder):
    start = "The clerk filed the papers in the registry. " * 40
    encoder = model_folder(DEFAULT_ENCODER) if by_folder else DEFAULT_ENCODER
    one, other, point = embed(
        [start + "He was tortured. " * 20, start + "It was Monday. " * 20, "Torture"], encoder
    )
    assert one @ point > other @ point + 0.03


def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(OSError, match=tmp_path.name):
        embed(["A text."], tmp_path)


def test_the_cache_holds_no_text_and_is_private(store):
    model = Lengths()
    for _ in range(2):
        assert cache.cached("m", ["confidential", "x", "x"], model)[:, 0].tolist() == [12, 1, 1]
    assert sorted(model.seen) == ["confidential", "x"]
    assert b"confidential" not in store.read_bytes()
    assert store.parent.stat().st_mode & 0o077 == 0 or os.name == "nt"  # Windows has no such modes.


def test_other_weights_have_other_vectors(store, tmp_path):
    (weights := tmp_path / "weights").write_text("one")
    model, before = Lengths(), fingerprint(weights)
    weights.write_text("two")
    for key in (before, fingerprint(weights)):
        cache.cached(key, ["x"], model)
    assert model.seen == ["x", "x"]


def test_the_cache_can_be_turned_off(store, monkeypatch):
    monkeypatch.setenv("KPA_NO_CACHE", "1")
    cache.cached("m", ["x"], Lengths())
    assert not store.exists()


def test_an_interrupted_run_resumes(store):
    texts, resumed = [str(number) for number in range(1200)], Lengths()
    with pytest.raises(KeyboardInterrupt):
        cache.cached("m", texts, Lengths(fail_after=1000))
    cache.cached("m", texts, resumed)
    assert len(resumed.seen) == 1200 - 1024


def test_the_cache_keeps_to_its_size(store, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 400_000)
    assert len(cache.cached("m", [str(number) for number in range(9000)], Lengths())) == 9000
    assert store.stat().st_size < 700_000


def test_a_damaged_cache_is_replaced(store):
    cache.cached("m", ["x"], Lengths())
    store.write_bytes(b"not a database" * 500)
    assert cache.cached("m", ["x"], Lengths())[0, 0] == 1
    assert sqlite3.connect(store).execute("SELECT count(*) FROM vectors").fetchone() == (1,)


def test_the_cache_survives_two_writers_of_which_one_is_killed(store):
    script = """
import sys, numpy as np
from kpa_lib.runtime.cache import cached
for turn in range(int(sys.argv[1])):
    cached("m", [f"{turn} {n}" for n in range(300)], lambda texts: np.array([[len(t)] * 64 for t in texts]))
    print(flush=True)
"""
    victim, other = (
        subprocess.Popen(
            [sys.executable, "-W", "error::UserWarning", "-c", script, turns], stdout=subprocess.PIPE
        )
        for turns in ("2000", "20")
    )
    for _ in range(10):
        victim.stdout.readline()
    victim.kill()
    assert other.wait() == 0
    model = Lengths()
    assert cache.cached("m", ["19 299", "0 0"], model)[:, 0].tolist() == [6, 3] and not model.seen


def test_the_default_path_needs_no_torch_and_no_network():
    kpa.analyze(TEXTS)
    script = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
import kpa_lib as kpa
assert not {"matplotlib", "sklearn", "scipy", "ctranslate2"} & set(sys.modules)
assert len(kpa.analyze(kpa.load_sample()[:40]).key_points)
assert len(kpa.analyze(kpa.load_sample()[:40], by=None).key_points)
assert not {"torch", "transformers", "umap", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"KPA_NO_CACHE": "1"})


def test_a_dask_cluster_gives_the_same_result_even_if_a_worker_is_killed(monkeypatch):
    from distributed import Client, LocalCluster

    premises = kpa.load_sample()
    expected = kpa.analyze(premises)
    monkeypatch.setenv("KPA_NO_CACHE", "1")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        pids, killed, done = client.run(os.getpid), [], threading.Event()

        def kill_a_busy_worker():
            while not killed and not done.wait(0.02):
                if busy := [address for address, tasks in client.processing().items() if tasks]:
                    os.kill(pids[busy[0]], 9)
                    killed.append(busy[0])

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        try:
            result = kpa.analyze(premises)
        finally:
            done.set()
    assert killed
    pd.testing.assert_frame_equal(result.key_points, expected.key_points)
    pd.testing.assert_frame_equal(result.matches, expected.matches)


def test_encoding_leaves_torch_its_threads():
    script = """
import torch
from kpa_lib.embedding import embed
before = torch.get_num_threads()
embed(["A text."])
assert torch.get_num_threads() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"KPA_NO_CACHE": "1"})


def run(script, **environment):
    """What a new process prints. One that hangs fails the test."""
    command, environment = [sys.executable, "-c", script], os.environ | {"KPA_NO_CACHE": "1"} | environment
    return subprocess.check_output(command, env=environment, text=True, timeout=300).split()


def test_int8_products_cannot_saturate(monkeypatch, tmp_path):
    """Without VNNI, two products of a weight and an input of up to 255 are added in 16 bits."""
    from ctranslate2.specs.model_spec import ModelSpec

    weights = {}
    monkeypatch.setattr(ModelSpec, "save", lambda spec, folder: weights.update(spec.variables()))
    conversion._convert(model_folder(DEFAULT_ENCODER), tmp_path / "int8")
    linear = [v.numpy() for name, v in weights.items() if name.endswith("/weight") and "embed" not in name]
    assert len(linear) > 20 and {weight.dtype.name for weight in linear} == {"int8"}
    assert 2 * 255 * max(int(abs(weight).max()) for weight in linear) < 2**15


def test_other_instruction_sets_give_nearly_the_same_scores():
    """On a processor with VNNI, the first run does without it."""
    script = """
import kpa_lib as kpa
print(*kpa.match(kpa.load_sample(), ["The detention was unlawful."], threshold=0).matches["score"])
"""
    older = {"CT2_FORCE_CPU_ISA": "GENERIC", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    gaps = abs(np.array(run(script, **older), float) - np.array(run(script), float))
    assert gaps.mean() < 0.015  # Rounding in other kernels alone gives about 0.005.


def test_vectors_and_conversions_of_another_format_are_not_reused(store, monkeypatch):
    model = network.Network(DEFAULT_ENCODER)
    monkeypatch.setattr(network, "backend", lambda: "int8")
    monkeypatch.setattr(network.Network, "_compute", lambda self, texts: np.ones((len(texts), 2)))
    cache.cached(f"{model.key} int8", ["A text."], Lengths())
    assert model.encode(["A text."]).tolist() == [[1, 1]]


def test_a_damaged_or_killed_conversion_heals(store, tmp_path):
    def convert():
        return conversion.converted("key", lambda scratch: model_folder(DEFAULT_ENCODER))

    weights = convert() / "model.bin"
    sound = weights.read_bytes()
    for damaged in (sound[:1000], sound[:-1000] + bytes(1000)):
        weights.write_bytes(damaged)
        (tmp_path / "models" / "scratch" / "int8").mkdir(parents=True)
        assert (convert() / "model.bin").read_bytes() == sound
        assert [path for path in (tmp_path / "models").iterdir() if path.is_dir()] == [weights.parent]


def test_an_unwritable_cache_names_its_variable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("KPA_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(OSError, match="cannot be written.*KPA_CACHE_DIR"):
        conversion.converted("key", None)


def test_a_snapshot_with_only_weights_gets_its_tokenizer(tmp_path):
    whole = model_folder(DEFAULT_ENCODER)
    assert whole.name == "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    (partial := tmp_path / whole.relative_to(whole.parents[2])).mkdir(parents=True)
    for name in ("config.json", "model.safetensors"):
        shutil.copy(whole / name, partial)
    run(f"from kpa_lib.runtime.hub import *; model_folder({DEFAULT_ENCODER!r})", HF_HUB_CACHE=str(tmp_path))
    assert (partial / "tokenizer.json").is_file() and (partial / "1_Pooling" / "config.json").is_file()


def test_a_gpu_without_kernels_is_passed_over(monkeypatch):
    import ctranslate2
    import torch

    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with pytest.warns(UserWarning, match="on the CPU.*no kernel image"):
        assert backend.__wrapped__() == "int8"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("opening", ["", "sys.modules['ctranslate2'] = None"], ids=["int8", "float32"])
def test_a_forked_child_runs_the_models_and_exits(opening):
    script = f"""
import os, sys
{opening}
import kpa_lib as kpa
def work():
    print(kpa.match(["The trial was not fair."], ["The trial was unfair."]).matches["score"][0], flush=True)
work()
if os.fork():
    assert os.wait()[1] == 0
work()
"""
    scores = list(map(float, run(script, CUDA_VISIBLE_DEVICES="-1")))
    assert scores == pytest.approx([scores[0]] * 3, abs=1e-4)


@pytest.mark.parametrize("name", ["multiprocessing", "loky"])
def test_joblibs_process_backends_give_the_same_result(name, monkeypatch):
    expected = kpa.analyze(kpa.load_sample()[:60])
    monkeypatch.setenv("KPA_NO_CACHE", "1")
    with joblib.parallel_config(backend=name, n_jobs=2):
        pd.testing.assert_frame_equal(kpa.analyze(kpa.load_sample()[:60]).matches, expected.matches)


def test_dasks_limit_on_threads_is_not_taken_for_the_users(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    script = """
from distributed import Client
from kpa_lib.runtime.backend import cores
with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
    print(client.submit(cores).result(), cores())
"""
    assert run(script) == [str(min(2, joblib.cpu_count())), str(joblib.cpu_count())]
    assert run("from kpa_lib.runtime.backend import cores; print(cores())", OMP_NUM_THREADS="1") == ["1"]
