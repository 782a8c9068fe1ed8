"""What the notebooks share: checking parameters, saving figures, choosing data and writing computed prose."""

import ast
import os
import re
import textwrap
import warnings
from dataclasses import dataclass
from inspect import cleandoc
from pathlib import Path

import pandas as pd
from IPython import get_ipython
from IPython.display import Markdown, display

import kpa_lib as kpa
from kpa_lib.generation import MODELS
from kpa_lib.sources.datasets import echr_corpus

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = "indicates an issue falling within the scope of freedom of expression"  # The paper's premise.

# Progress bars would stay in the saved notebook.
os.environ.update(TQDM_DISABLE="1", HF_HUB_DISABLE_PROGRESS_BARS="1")
warnings.filterwarnings("ignore", "IProgress not found")
pd.set_option("display.max_colwidth", 200, "display.precision", 2, "display.html.use_mathjax", False)


@dataclass
class Notebook:
    """Checks the parameters, and writes to the folders that they name (from the repository's root)."""

    figures: str | None = None
    outputs: str | None = None

    def __post_init__(self):
        _check_parameters()

    def show(self, figure, name):
        display(figure)
        if self.figures:
            figure.savefig(make_folder(self.figures) / f"{name}.png")
            figure.savefig(make_folder(self.figures) / f"{name}.pdf", metadata={"CreationDate": None})

    def save(self, result, name):
        if self.outputs:
            result.save(make_folder(self.outputs) / f"{name}.json")
            result.to_csv(make_folder(self.outputs) / f"{name}.csv")


def _check_parameters():
    """Papermill only warns of an unknown parameter, and the run would go on with the default."""
    cells = [cell for cell in get_ipython().user_ns["In"] if cell]
    for declared, injected in zip(cells, cells[1:], strict=False):
        if injected.startswith("# Parameters\n") and (unknown := _names(injected) - _names(declared)):
            known = ", ".join(sorted(_names(declared)))
            raise ValueError(f"Unknown parameter: {', '.join(sorted(unknown))}. This notebook takes {known}.")


def _names(cell):
    return {line.targets[0].id for line in ast.parse(cell).body if isinstance(line, ast.Assign)}


def make_folder(name):
    (ROOT / name).mkdir(parents=True, exist_ok=True)
    return ROOT / name


def load_corpus(name):
    """The premises of `"echr"` or `"sample"`."""
    loaders = {"echr": kpa.load_echr, "sample": kpa.load_sample}
    if name not in loaders:
        raise ValueError(f"There is no corpus named {name!r}. Choose from: {', '.join(loaders)}.")
    return loaders[name]()


def find_judgment(premises, judgment):
    """The `document` that a parameter names. `0`, `"00"` and `"00.txt"` all find `"00.txt"`."""
    documents = sorted(premises["document"].dropna().unique())
    if judgment in documents:
        return str(judgment)
    found = [document for document in documents if _bare(document) == _bare(judgment)]
    if len(found) != 1:
        raise ValueError(f"No single judgment is named {judgment!r}. Choose from: {', '.join(documents)}.")
    return found[0]


def _bare(name):
    """A name's opening number, or else the name without its extension."""
    number = re.match(r"\d+\b", str(name))
    return int(number[0]) if number else Path(str(name)).stem


def first_judgments(premises, count, including=None):
    """The premises of the first `count` judgments, or of all for None, and of the one named `including`."""
    names = sorted(premises["document"].unique())[: _checked(count)]
    return premises[premises["document"].isin([*names, including])].reset_index(drop=True)


def short_judgments(premises, count):
    """The premises of the `count` shortest judgments that have at least 15, for slow models."""
    sizes = premises.groupby("document").size().sort_values(kind="stable")
    return premises[premises["document"].isin(sizes[sizes >= 15].index[: _checked(count)])]


def write_judgments(folder, count):
    """The full texts of the ECHR corpus's first `count` judgments, as files."""
    for judgment in sorted(echr_corpus(), key=lambda judgment: judgment["name"])[: _checked(count)]:
        Path(folder, judgment["name"]).write_bytes(judgment["text"].encode())


def argkp_topics(count):
    """ArgKP dev's arguments, key points and labels, for its first `count` topics."""
    arguments, key_points, labels = kpa.load_argkp("dev")
    topics = sorted(arguments["topic"].unique())[: _checked(count)]
    return arguments[arguments["topic"].isin(topics)], key_points[key_points["topic"].isin(topics)], labels


def argkp_draw(size):
    """A seeded draw of distinct arguments from ArgKP train and dev."""
    arguments = pd.concat([kpa.load_argkp(split).arguments for split in ("train", "dev")])
    return arguments.drop_duplicates("text").sample(size, random_state=0)


def silhouette(vectors, clusters):
    """How well k-means separates the vectors: 0 for no structure, 1 for tight and distant clusters."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    return silhouette_score(vectors, KMeans(clusters, random_state=0).fit_predict(vectors), metric="cosine")


def _checked(count):
    if count is not None and (not isinstance(count, int) or count < 1):
        raise ValueError(f"A number of judgments or topics is at least 1, or None for all, not {count!r}.")
    return count


def say(*paragraphs):
    """Prose with computed figures in it."""
    display(Markdown("\n\n".join(map(cleandoc, paragraphs))))


def quote(text):
    """A short excerpt, safe inside Markdown."""
    return "“" + re.sub(r"([\\`*_$<>\[\]|])", r"\\\1", textwrap.shorten(text, 220, placeholder="…")) + "”"


def needs_corpus(what):
    say(f'*{what} left out: with `corpus="sample"` no data is downloaded.*')


def provenance(data, *results, models=()):
    """The closing line: which data, which models, which version."""
    names = [*models]
    for settings in (result.settings for result in results):
        names += [*settings.get("models", []), *map(settings.get, ("encoder", "summarizer", "generator"))]
    names = {Path(name).name if Path(name).is_dir() else MODELS.get(name, name) for name in names if name}
    say(
        f"**Provenance.** {data}. Models: {', '.join(f'`{name}`' for name in sorted(names))}. "
        + "The default matcher runs with kpa_lib's own adapters. "
        * any(result.settings.get("matcher") == "default" for result in results)
        + f"kpa_lib {kpa.__version__}, seed 0."
    )


def described(premises, corpus):
    source = (
        "the ECHR corpus (Poudyal et al. 2020)" if corpus == "echr" else "the invented, model-written set"
    )
    return f"{len(premises):,} premises from {premises['document'].nunique()} of the judgments in {source}"
