"""The step from a batch to the head's outputs, on ONNX Runtime and without torch."""

import os
from itertools import pairwise
from pathlib import Path

import numpy as np

from koreapas.encoding.batch import Batch
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file
from koreapas.storage.model_folder import ENCODER_GRAPH, HEAD_GRAPH


class OnnxBackend:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        threads = os.environ.get("OMP_NUM_THREADS", "")  # as torch does; 0 is every core
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        # Each graph has its own threads, and those of one would spin while the other works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        paths = [str(existing_file(folder / name)) for name in (ENCODER_GRAPH, HEAD_GRAPH)]
        try:
            self._encoder, self._head = (
                onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]) for path in paths
            )
        except Exception as error:  # its errors share no narrower class
            raise KoreapasError(f"{folder} has a damaged graph ({first_line(error)}); copy it again") from error

    def __call__(self, batch: Batch[np.ndarray]) -> dict[str, np.ndarray]:
        arrays = batch.arrays()
        hidden = [
            self._encoder.run(None, {one.name: arrays[one.name][start:end] for one in self._encoder.get_inputs()})[0]
            for start, end in pairwise(batch.offsets)
        ]
        arrays["hidden"] = np.concatenate(hidden)
        outputs = self._head.run(None, {one.name: arrays[one.name] for one in self._head.get_inputs()})
        return {one.name.removeprefix("output/"): output for one, output in zip(self._head.get_outputs(), outputs)}
