"""Every system, and choosing one from the flat settings of a config."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from koreapas.errors import KoreapasError
from koreapas.systems.system import System

# Each is imported when it is reached, so that the default model starts without the others.
_SPECS = {
    "parser": ("PARSER",),
    "koreapas": ("KOREAPAS", "KOREAPAS_PRETRAINING", "SPAN"),
    "tapas": ("TAPAS", "TAPAS_CELLS"),
    "surface": ("SURFACE", "ORDERED_SURFACE"),
    "tabert": ("TABERT", "TABERT_PRETRAINING"),
    "doduo": ("DODUO",),
    "multihop": ("MULTIHOP",),
    "programs": ("PROGRAMS", "SURFACE_WITH_PROGRAMS", "ORDERED_SURFACE_WITH_PROGRAMS"),
}
_DEFAULT_KIND = "granularity"

# A system passes over the settings of others, but for these, which would then change nothing in silence.
_NEVER_PASSED_OVER = {"head": ("spans",), "encoding": ("snapshot_rows",)}

Settings = TypeVar("Settings")


class Configured(NamedTuple):
    system: System
    head: Any
    encoding: Any


def all_systems() -> Iterator[System]:
    for folder, names in _SPECS.items():
        spec = import_module(f"koreapas.systems.{folder}.spec")
        yield from (getattr(spec, name) for name in names)


def system_named(name: str) -> System | None:
    return next((system for system in all_systems() if system.name == name), None)


def own_settings(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    """From those of `given` that it has."""
    return kind(**{field.name: given[field.name] for field in fields(kind) if field.name in given})  # type: ignore[arg-type]


def configure(head: Mapping[str, Any], encoding: Mapping[str, Any]) -> Configured:
    """From the sections `head` and `encoding` of a config. A setting that is left out has its default."""
    system = _named_by(head, encoding.get("layout", "table"))
    settings: dict[str, Any] = {"head": system.head_settings, "encoding": system.layout.settings_type}
    for section, given in (("head", head), ("encoding", encoding)):
        known = {field.name for field in fields(settings[section])}
        for name in _NEVER_PASSED_OVER[section] if system.has_encoder or section == "head" else ():
            if given.get(name) and name not in known:
                raise KoreapasError(f"the {system.kind} head has no use for {section}.{name}; turn it off")
    found = Configured(system, own_settings(settings["head"], head), own_settings(settings["encoding"], encoding))
    if system.check:
        system.check(found.head, found.encoding)
    return found


def _named_by(head: Mapping[str, Any], layout: str) -> System:
    offered = [system for system in all_systems() if not system.is_retired]
    kinds = list(dict.fromkeys(system.kind for system in offered))
    kind = head["losses"] if head.get("losses") in kinds else head.get("kind", _DEFAULT_KIND)
    if kind not in kinds:
        raise KoreapasError(f"there is no head {kind!r}; choose from {', '.join(kinds)}")
    by_layout = {system.layout.name: system for system in offered if system.kind == kind}
    if layout not in by_layout:
        raise KoreapasError(f"the {kind} head needs encoding.layout={' or '.join(by_layout)}, not {layout}")
    return by_layout[layout]
