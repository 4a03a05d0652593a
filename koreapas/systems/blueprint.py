"""All of a model but its weights."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from koreapas.systems.system import System
from koreapas.tables.fingerprints import SeenTables

if TYPE_CHECKING:
    from koreapas.nn.network import Network

_NO_RECORD = SeenTables(complete=False)


@dataclass(frozen=True)
class Origin:
    """Where a model's weights came from."""

    experiment: str = ""
    backbone: str = ""
    table_pretraining: bool = False  # this run or one before it pretrained on our corpus
    paper_start: bool = False  # this run and those before it started where the paper's did


@dataclass(frozen=True)
class Blueprint:
    system: System
    encoder: Any  # an EncoderConfig, if the system has an encoder
    head: Any  # a system.head_settings
    layout: Any  # a system.layout
    origin: Origin
    seen: SeenTables = _NO_RECORD

    def new_network(self) -> "Network":
        return resolve_name(self.system.network)(self)
