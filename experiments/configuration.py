"""From a command line to a resolved config."""

import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from hydra import compose, initialize_config_module
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from koreapas.errors import KoreapasError, first_line

# These are always text, whatever they look like: data.root=2024 names a folder.
_PATH_KEYS = (
    "output_dir",
    "sweep_dir",
    "baseline",
    "data.root",
    "data.templates",
    "backbone.name",
    "backbone.vocabulary",
)
_PLAIN_VALUE = re.compile(r"[\w.+\-/]*|[\[{'\"].*|.*\$\{.*", re.ASCII)


def experiment_names() -> list[str]:
    return sorted(entry.name.removesuffix(".yaml") for entry in (files("experiments.conf") / "exp").iterdir())


def load_config(overrides: Sequence[str]) -> DictConfig:
    names = [override.partition("=")[2] for override in overrides if override.startswith("+exp=")]
    if len(names) != 1 or names[0] not in experiment_names():
        raise KoreapasError(f"name one experiment with +exp=NAME, from: {', '.join(experiment_names())}")
    try:
        with initialize_config_module("experiments.conf", version_base="1.3"):
            config = compose("config", [_as_hydra_reads(override) for override in overrides])
        OmegaConf.resolve(config)
        if config.sweep_dir is not None:
            losses = config.head.losses if isinstance(config.head.losses, str) else "+".join(config.head.losses)
            config.output_dir = f"{config.sweep_dir}/{config.data.name}-{losses}-seed{config.seed}"
    except (HydraException, OmegaConfBaseException) as error:
        raise KoreapasError(f"{first_line(error)} (--cfg prints the keys that exist)") from error
    if not isinstance(config.seed, int) or not 0 <= config.seed < 2**32:
        raise KoreapasError(f"seed must be a whole number from 0, not {config.seed}")
    return config


def _as_hydra_reads(override: str) -> str:
    """Quote what its grammar would choke on, such as a Hangul path or epoch=1-step=5.ckpt."""
    key, equals, value = override.partition("=")
    if not equals:
        return override
    is_path = key in _PATH_KEYS and value != "null" and not value.startswith(("'", '"'))
    if is_path or not _PLAIN_VALUE.fullmatch(value):
        # Backslashes are literal, except before a quote.
        value = "'" + re.sub(r"(\\*)('|$)", lambda found: found[1] * 2 + (found[2] and "\\'"), value) + "'"
    # Any argument of Lightning's Trainer may be set, whether or not the config lists it.
    return f"++{key}={value}" if key.startswith("trainer.") else f"{key}={value}"


def flatten(config: Any, prefix: str = "") -> dict[str, Any]:
    """Plain values under dotted keys, as on the command line."""
    if not isinstance(config, DictConfig):
        return {prefix.rstrip("."): list(config) if OmegaConf.is_list(config) else config}
    return {key: value for name in config for key, value in flatten(config[name], f"{prefix}{name!s}.").items()}
