"""A sequence-to-sequence model: in int8 where CTranslate2 knows the architecture, otherwise in torch."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from kpa_lib.runtime.backend import backend, cores, device, per_process, quietly
from kpa_lib.runtime.conversion import converted
from kpa_lib.runtime.hub import fingerprint, loading, model_folder

MAX_INPUT_TOKENS = 1024
MAX_NEW_TOKENS = 64
NO_REPEAT = 3

_INT8_ARCHITECTURES = ("bart", "pegasus", "t5", "mt5")
_TOKEN_IDS = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id", "forced_bos_token_id")


def load(name: str | Path) -> Seq2Seq:
    """The model with this hub name or in this folder. The last two stay in memory."""
    return _load(name, fingerprint(model_folder(name)), backend())


class Seq2Seq:
    """The weights are read on first use. The model's own generation settings are never used."""

    def __init__(self, name: str | Path, key: str, runtime: str) -> None:
        from transformers import AutoConfig, AutoTokenizer

        self.name, self.key, self.folder = name, key, model_folder(name)
        with loading(name), quietly():
            config = AutoConfig.from_pretrained(self.folder)
            if not config.is_encoder_decoder:
                raise ValueError(f"it is a {config.model_type} model, not a sequence-to-sequence one")
            # Without this token, a Pegasus tokenizer shifts every word's id by one.
            mend = {"mask_token_sent": "<mask_1>"} if config.model_type == "pegasus" else {}
            self.tokenizer = AutoTokenizer.from_pretrained(self.folder, **mend)
            stored = config.to_dict()
            for file in self.folder.glob("generation_config.json"):
                stored |= json.loads(file.read_bytes())
        self.architecture: str = config.model_type
        self.int8 = runtime == "int8" and self.architecture in _INT8_ARCHITECTURES
        self.token_ids = {key: stored.get(key) for key in _TOKEN_IDS}
        positions = getattr(config, "max_position_embeddings", MAX_INPUT_TOKENS)
        self.limit: int = min(self.tokenizer.model_max_length, positions, MAX_INPUT_TOKENS)

    def count(self, text: str) -> int:
        """The tokens that a text takes up, out of `limit`."""
        return len(self.tokenizer(self._spell(text), verbose=False).input_ids)

    def write(self, prompts: list[str], beams: int, length_penalty: float) -> list[tuple[str, bool]]:
        """The answer to each prompt, and whether it is finished. U+FFFD is a letter that the model lacks."""
        tokenizer = self.tokenizer
        inputs = tokenizer(list(map(self._spell, prompts)), truncation=True, max_length=self.limit).input_ids
        outputs = (self._with_int8 if self.int8 else self._with_torch)(inputs, beams, length_penalty)
        hidden = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        texts = [tokenizer.decode([token for token in ids if token not in hidden]) for ids in outputs]
        texts = [text.replace(tokenizer.unk_token, "\ufffd").replace("<n>", " ") for text in texts]
        return [(text, tokenizer.eos_token_id in ids) for text, ids in zip(texts, outputs, strict=True)]

    @cached_property
    def torch_model(self) -> Any:
        from transformers import AutoModelForSeq2SeqLM, GenerationConfig

        with loading(self.name), quietly():
            model = AutoModelForSeq2SeqLM.from_pretrained(self.folder)
        # A summariser's own minimum length would make it invent text.
        model.generation_config = GenerationConfig(**self.token_ids)
        return model.eval().to(device())

    def _spell(self, text: str) -> str:
        if "§" in text and self.tokenizer.unk_token_id in self.tokenizer("§").input_ids:
            return text.replace("§§", "§").replace("§", "paragraph ")
        return text

    def _with_torch(self, inputs: list[list[int]], beams: int, length_penalty: float) -> list[list[int]]:
        batch = self.tokenizer.pad({"input_ids": inputs}, return_tensors="pt").to(device())
        search = {"num_beams": beams, "length_penalty": length_penalty, "early_stopping": True}
        limits = {"no_repeat_ngram_size": NO_REPEAT, "max_new_tokens": MAX_NEW_TOKENS}
        with quietly():
            outputs = self.torch_model.generate(**batch, **search, **limits)
        # The first token only starts the decoder. Beam search may pad with the end token, but not a full row.
        return outputs[:, 1:].tolist()

    def _with_int8(self, inputs: list[list[int]], beams: int, length_penalty: float) -> list[list[int]]:
        as_tokens, first = self.tokenizer.convert_ids_to_tokens, self.token_ids["forced_bos_token_id"]
        prefixes = None if first is None else [as_tokens([first])] * len(inputs)
        search = {"beam_size": beams, "length_penalty": length_penalty, "return_end_token": True}
        limits = {"no_repeat_ngram_size": NO_REPEAT, "max_decoding_length": MAX_NEW_TOKENS}
        results = self._translator.translate_batch(list(map(as_tokens, inputs)), prefixes, **search, **limits)
        return [self.tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]

    @cached_property
    def _translator(self) -> Any:
        from ctranslate2 import Translator

        with loading(self.name):
            folder = str(converted(self.key, self._save))
            return Translator(folder, compute_type="int8", intra_threads=cores())

    def _save(self, folder: Path) -> Path:
        """A copy with the mended tokenizer, and two settings that the converter needs and files may lack."""
        model = self.torch_model
        del self.torch_model
        pegasus = self.architecture == "pegasus"
        model.config.update({"normalize_before": pegasus, "normalize_embedding": not pegasus})
        model.float().save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        return folder


_load = per_process(Seq2Seq, 2)
