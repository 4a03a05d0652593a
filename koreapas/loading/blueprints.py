"""A Blueprint to the values that are stored, and back."""

from dataclasses import asdict
from pathlib import Path

from tokenizers import Tokenizer

from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError
from koreapas.nn.config import EncoderConfig
from koreapas.storage.migrations import MODEL_VERSION, MODEL_VERSION_KEY
from koreapas.storage.model_folder import StoredModel, damage_named, read_folder
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.registry import SYSTEMS, own_settings
from koreapas.tables.fingerprints import SeenTables


def to_stored(blueprint: Blueprint) -> StoredModel:
    vocabulary = blueprint.layout.vocabulary
    config = {
        MODEL_VERSION_KEY: MODEL_VERSION,
        "system": blueprint.system.name,
        "encoder": asdict(blueprint.encoder),
        "head": asdict(blueprint.head),
        "encoding": asdict(blueprint.layout.settings),
        "special_tokens": asdict(vocabulary.special),
        "origin": asdict(blueprint.origin),
        "knows_its_tables": blueprint.seen.complete,
    }
    return StoredModel(config, vocabulary.tokenizer.to_str(), blueprint.seen.packed)


def from_stored(stored: StoredModel, name: str | Path) -> Blueprint:
    config = stored.config
    with damage_named(name):
        if config["system"] not in SYSTEMS:
            raise KoreapasError(f"{name} is a {config['system']} model, which this release lacks; upgrade koreapas")
        system = SYSTEMS[config["system"]]
        vocabulary = Vocabulary(Tokenizer.from_str(stored.tokenizer), SpecialTokens(**config["special_tokens"]))
        blueprint = Blueprint(
            system,
            EncoderConfig(**config["encoder"]),
            own_settings(system.head_settings, config["head"]),
            system.layout(vocabulary, own_settings(system.layout.settings_type, config["encoding"])),
            Origin(**config["origin"]),
            SeenTables(stored.seen_tables, config["knows_its_tables"]),
        )
    # All that can be checked of a model that was stored with no checksums.
    if blueprint.origin.experiment and len(vocabulary) != blueprint.encoder.vocabulary_size:
        raise KoreapasError(f"{name} has another model's tokenizer; copy the whole model again")
    return blueprint


def read_blueprint(folder: Path) -> Blueprint:
    return from_stored(read_folder(folder), folder)
