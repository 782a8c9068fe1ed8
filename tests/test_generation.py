import io
import json

import pytest
import sentencepiece
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from kpa_lib import analyze
from kpa_lib.faithfulness import is_faithful
from kpa_lib.generation import first_sentence, generate, reword
from kpa_lib.methods.cluster_summary import ClusterSummary
from kpa_lib.runtime import seq2seq
from kpa_lib.runtime.hub import ModelError

FLAN = "google/flan-t5-small"
PREMISE = "In the circumstances the detention of the applicant was unlawful."
LESSONS = {PREMISE: "The detention was unlawful.", "The trial took nine years.": "The trial took years."}
TINY = {"d_model": 64, "max_position_embeddings": 80, "dropout": 0.1} | {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 32}.items()
}


def save_as_bin(model, folder):
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


def teach(config, encode, folder, tail=""):
    """A tiny model that knows the lessons by heart, with a minimum length that would make it ramble."""
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(200):
        for prompt, answer in LESSONS.items():
            model(
                torch.tensor([encode(prompt)]), labels=torch.tensor([encode(answer + tail)])
            ).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    (folder / "generation_config.json").write_text(json.dumps({"min_length": 56}))
    return save_as_bin(model, folder)


@pytest.fixture(scope="module")
def pegasus(tmp_path_factory):
    """Laid out as Legal-Pegasus is: a sentencepiece file, and no `mask_token_sent` in the configuration."""
    folder, proto = tmp_path_factory.mktemp("pegasus"), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*LESSONS, *LESSONS.values()] * 5),
        model_writer=proto,
        vocab_size=60,
        hard_vocab_limit=False,
        user_defined_symbols=["<n>"],
        minloglevel=2,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    (folder / "spiece.model").write_bytes(proto.getvalue())
    (folder / "tokenizer_config.json").write_text(json.dumps({"mask_token": "<mask_2>"}))
    pieces = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
    config = transformers.PegasusConfig(vocab_size=len(pieces) + 103, scale_embedding=True, **TINY)
    return teach(
        config, lambda text: [i + 103 for i in pieces.encode(text)] + [1], folder, "<n>The applicant"
    )


def bart_like(config_class, folder):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [*LESSONS, *LESSONS.values()] * 2, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    pieces.save_model(str(folder))
    config = config_class(vocab_size=pieces.get_vocab_size(), **TINY)
    return teach(config, lambda text: [0, *pieces.encode(text).ids, 2], folder)


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    return bart_like(transformers.BartConfig, tmp_path_factory.mktemp("bart"))


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(PREMISE.lower().split()))]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    return save_as_bin(transformers.BertModel(transformers.BertConfig(vocab_size=16, **sizes)), folder)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KPA_CACHE_DIR", str(tmp_path / "cache"))


@pytest.mark.parametrize("runtime", ["int8", "cpu"])
@pytest.mark.parametrize("architecture", ["pegasus", "bart"])
def test_both_runtimes_write_what_a_model_was_taught(architecture, runtime, request, monkeypatch, own_cache):
    monkeypatch.setattr(seq2seq, "backend", lambda: runtime)
    folder = request.getfixturevalue(architecture)
    assert seq2seq.load(folder).int8 == (runtime == "int8")
    assert generate(list(LESSONS), folder) == list(LESSONS.values())


def test_an_architecture_that_ctranslate2_lacks_runs_in_torch(tmp_path):
    folder = bart_like(transformers.MvpConfig, tmp_path)
    assert not seq2seq.load(folder).int8
    assert generate(list(LESSONS), folder) == list(LESSONS.values())


def test_the_pegasus_tokenizer_is_mended(pegasus):
    assert seq2seq.load(pegasus).tokenizer.unk_token_id == 105


def test_the_papers_preset_runs_on_models_of_its_architectures(pegasus, bert, own_cache):
    result = analyze([PREMISE] * 3, ClusterSummary.paper(encoder=bert, summarizer=pegasus))
    assert result.key_points[["text", "count"]].values.tolist() == [["The detention was unlawful.", 3]]
    assert result.key_points["source_id"].isna().all()


def test_a_model_that_cannot_generate_is_named(bert, tmp_path):
    with pytest.raises(ModelError, match="not a sequence-to-sequence"):
        generate(["Text."], bert)
    with pytest.raises(ModelError, match=tmp_path.name):
        generate(["Text."], tmp_path)


@pytest.mark.parametrize("runtime", ["int8", "cpu"])
def test_a_sentence_that_hits_the_length_limit_is_dropped(runtime, bart, monkeypatch, own_cache):
    monkeypatch.setattr(seq2seq, "backend", lambda: runtime)
    monkeypatch.setattr(seq2seq, "MAX_NEW_TOKENS", 4)
    assert generate(list(LESSONS), bart) == ["", ""]


def test_a_real_model_adds_nothing_to_a_bare_premise():
    (text,), _ = reword(["The complaint is inadmissible."], [["The complaint is inadmissible."]], FLAN)
    assert "inadmissible" in text and is_faithful(text, ["The complaint is inadmissible."])


def test_a_real_model_writes_the_same_alone_and_in_a_batch():
    prompts = [
        f"summarize: {text}" for text in (PREMISE, "The search breached Article 8 § 2. " * 3, *LESSONS)
    ]
    together = generate(prompts, FLAN)
    assert together == [generate([prompt], FLAN)[0] for prompt in prompts]
    assert "Article 8" in together[1]


def test_a_long_cluster_is_fitted_and_recorded():
    premises = [f"The detention lasted {days} days and was unlawful." for days in range(2, 1000)]
    assert "most central first" in reword(premises[:1], [premises], FLAN, beams=1)[1][-1]

    prompts = []
    _, notes = reword(premises[:1], [premises], lambda prompt: prompts.append(prompt) or premises[0])
    assert premises[1] in prompts[0] and premises[-1] not in prompts[0] and prompts[0].endswith("unlawful.")
    assert len(notes) == 1


def test_a_function_rewords_only_where_it_is_faithful():
    texts, notes = reword(
        ["Draft one.", "Draft two."],
        [[PREMISE], ["The detention was lawful."]],
        lambda prompt: "the detention was unlawful",
    )
    assert texts == ["The detention was unlawful.", "Draft two."]
    assert notes[0].startswith("1 of 2 key points keep their extracted wording")
    with pytest.raises(TypeError, match="must return a string"):
        reword(["Draft."], [[PREMISE]], lambda prompt: None)


@pytest.mark.parametrize(
    ("text", "finished", "expected"),
    [
        ("Summary: the ban was lawful . It was also", False, "The ban was lawful."),
        ("It breached Article 5 para. 4 of the", False, ""),
        ("It breached Article 5 para. 4", True, "It breached Article 5 para. 4."),
        ("The Court finds as follows:", True, ""),
        ("Mr \ufffdukasz was detained.", True, ""),
        ("Yes.", True, ""),
    ],
)
def test_only_a_whole_sentence_is_taken(text, finished, expected):
    assert first_sentence(text, finished) == expected
