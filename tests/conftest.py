import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public data. A test that asks for it is skipped without one."""
    if not os.environ.get("KPA_DATA_DIR"):
        pytest.skip("needs the real corpus: set KPA_DATA_DIR to a folder that holds it (see data/README.md)")
    return Path(os.environ["KPA_DATA_DIR"])


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--float32", action="store_true", help="run the models on torch, as without CTranslate2")


def pytest_configure(config):
    if config.getoption("--float32"):
        sys.modules["ctranslate2"] = None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
