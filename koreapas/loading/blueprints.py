"""A Blueprint to the values that are stored, and back."""

from dataclasses import asdict
from pathlib import Path

from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError
from koreapas.nn.config import EncoderConfig
from koreapas.storage.migrations import MODEL_VERSION, MODEL_VERSION_KEY
from koreapas.storage.model_folder import StoredModel, damage_named, read_folder
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.registry import own_settings, system_named
from koreapas.tables.fingerprints import SeenTables


def to_stored(blueprint: Blueprint) -> StoredModel:
    config = {
        MODEL_VERSION_KEY: MODEL_VERSION,
        "system": blueprint.system.name,
        "head": asdict(blueprint.head),
        "encoding": asdict(blueprint.layout.settings),
        "origin": asdict(blueprint.origin),
        "knows_its_tables": blueprint.seen.complete,
    }
    if not blueprint.system.has_encoder:
        return StoredModel(config, "", blueprint.seen.packed)
    vocabulary = blueprint.layout.vocabulary
    config |= {"encoder": asdict(blueprint.encoder), "special_tokens": asdict(vocabulary.special)}
    return StoredModel(config, vocabulary.tokenizer.to_str(), blueprint.seen.packed)


def from_stored(stored: StoredModel, name: str | Path) -> Blueprint:
    config = stored.config
    with damage_named(name):
        if not (system := system_named(config["system"])):
            raise KoreapasError(f"{name} is a {config['system']} model, which this release lacks; upgrade koreapas")
        head = own_settings(system.head_settings, config["head"])
        encoding = own_settings(system.layout.settings_type, config["encoding"])
        origin, seen = Origin(**config["origin"]), SeenTables(stored.seen_tables, config["knows_its_tables"])
        if not system.has_encoder:
            return Blueprint(system, None, head, system.layout(encoding), origin, seen)

        from tokenizers import Tokenizer

        vocabulary = Vocabulary(Tokenizer.from_str(stored.tokenizer), SpecialTokens(**config["special_tokens"]))
        encoder = EncoderConfig(**config["encoder"])
    # All that can be checked of a model that was stored with no checksums.
    if origin.experiment and len(vocabulary) != encoder.vocabulary_size:
        raise KoreapasError(f"{name} has another model's tokenizer; copy the whole model again")
    return Blueprint(system, encoder, head, system.layout(vocabulary, encoding), origin, seen)


def read_blueprint(folder: Path) -> Blueprint:
    return from_stored(read_folder(folder), folder)
