"""The model that ships with the library, and reading any parser without torch."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file
from koreapas.loading.blueprints import read_blueprint
from koreapas.storage.model_folder import WEIGHTS_FILE
from koreapas.systems.parser.answerer import ParserAnswerer

DEFAULT_MODEL = Path(__file__).with_name("default_model")


def read_arrays(folder: Path) -> dict[str, np.ndarray]:
    try:
        return load_file(existing_file(folder / WEIGHTS_FILE))
    except SafetensorError as error:
        raise KoreapasError(f"{folder / WEIGHTS_FILE} is damaged ({first_line(error)}); copy it again") from error


@cache
def default_parser() -> ParserAnswerer:
    blueprint = read_blueprint(DEFAULT_MODEL)
    assert blueprint.system.own_answerer
    parser = blueprint.system.own_answerer(blueprint, read_arrays(DEFAULT_MODEL))
    assert isinstance(parser, ParserAnswerer)
    return parser
