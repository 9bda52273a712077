"""Exactly what the defaults download. With the checksums, a mirror need not be trusted."""

from dataclasses import dataclass

from mcgnn.core.pairs import Side


@dataclass(frozen=True)
class File:
    name: str
    size: int | None = None
    sha256: str | None = None


@dataclass(frozen=True)
class Revision:
    commit: str
    files: tuple[File, ...]


@dataclass(frozen=True)
class Parser:
    """A spaCy pipeline as conda-forge packs it, which unlike GitHub's releases has mirrors."""

    name: str
    package: File


ENCODERS = {
    "sentence-transformers/LaBSE": Revision(
        "836121a0533e5664b21c7aacc5d22951f2b8b25b",
        (
            File("config.json", 804, "b6bd83d561db8d2ccb7f44dafcd945e39bea16dc2819072ffb10adb45608b029"),
            File("special_tokens_map.json", 112, "303df45a03609e4ead04bc3dc1536d0ab19b5358db685b6f3da123d05ec200e3"),
            File("tokenizer_config.json", 397, "9c5867ec63310dc2958daae8ccfabb226a2b6d317f407ade84d50315e7f9e80b"),
            File("tokenizer.json", 9_621_556, "d09046654dc5151fc313613f16768b6ecc1e5e3bddbc9c8aca209a5f23fe3cd3"),
            File(
                "model.safetensors", 1_883_734_344, "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f"
            ),
        ),
    )
}

PARSERS: dict[Side, Parser] = {
    "zh": Parser(
        "zh_core_web_sm",
        File(
            "noarch/spacy-model-zh_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
            46_255_950,
            "d206b612314bb9d67e0e8a9ce616086f8a34a093979c7ac534b3fa55a8d1d282",
        ),
    ),
    "en": Parser(
        "en_core_web_sm",
        File(
            "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
            12_733_133,
            "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
        ),
    ),
}

# SPDX names, as the makers give them.
LICENCES = {
    "sentence-transformers/LaBSE": "Apache-2.0",
    "FacebookAI/xlm-roberta-base": "MIT",
    "google-bert/bert-base-multilingual-cased": "Apache-2.0",
    "zh_core_web_sm": "MIT",
    "en_core_web_sm": "MIT",
}
