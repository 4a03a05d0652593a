"""A run's output folder: what it holds, and when it may be written."""

from dataclasses import dataclass
from pathlib import Path

from omegaconf import DictConfig, OmegaConf

from experiments.configuration import flatten
from koreapas.errors import KoreapasError
from koreapas.files import remove, write_text

# These may change between a run and its resumption, since they change no batch.
RESUME_MAY_CHANGE = (
    "trainer.",
    "loader.max_batch_tokens",
    "loader.workers",
    "output_dir",
    "overwrite",
    "checkpoint_every",
    "logger",
    "compile",
    "baseline",
    "sweep_dir",
)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def metrics(self) -> Path:
        """Written last, so it marks a finished run."""
        return self.path / "metrics.json"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def predictions(self) -> Path:
        return self.path / "predictions.parquet"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def scratch(self) -> Path:
        return self.path / ".encoded"

    def resume_from(self, config: DictConfig) -> Path | None:
        """The checkpoint of an interrupted run with these settings. Refuses to write over anything else."""
        if config.overwrite:
            return None
        way_out = "choose another output_dir, or add overwrite=true to start again"
        if self.metrics.exists():
            raise KoreapasError(f"{self.path} holds a finished run; {way_out}")
        if not self.config.exists() and any(path.exists() for path in self._outputs()):
            raise KoreapasError(f"{self.path} holds files that the run would replace; {way_out}")
        last = self.checkpoints / "last.ckpt"
        if not last.exists():
            return None
        if changed := self.changed_keys(config):
            raise KoreapasError(f"{self.path} holds an interrupted run with another {changed[0]}; {way_out}")
        return last

    def changed_keys(self, config: DictConfig, free: tuple[str, ...] = RESUME_MAY_CHANGE) -> list[str]:
        before, now = flatten(OmegaConf.load(self.config)), flatten(config)
        # A key that a later release added is no change, but a Trainer argument that was left out is.
        keys = [key for key in now | before if key in before or key.startswith("trainer.")]
        return [key for key in keys if before.get(key) != now.get(key) and not key.startswith(free)]

    def begin(self, config: DictConfig, resuming: bool) -> None:
        if not resuming:
            # An earlier model stays until the new one replaces it.
            for path in (self.metrics, self.predictions, self.checkpoints, self.logs):
                remove(path)
        write_text(self.config, OmegaConf.to_yaml(config))

    def _outputs(self) -> tuple[Path, ...]:
        return self.model, self.predictions, self.checkpoints, self.logs
