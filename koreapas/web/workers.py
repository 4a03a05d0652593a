"""Where the calls for programs are worked on. The parser uses one core, so it is given a process on each."""

import gc
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context, parent_process
from typing import TypeVar

from koreapas.errors import KoreapasError
from koreapas.loading.load import load
from koreapas.loading.model import Model

MAX_WORKERS = 4

Result = TypeVar("Result")

_busy = threading.Lock()  # in a worker


class Workers:
    """Each starts when the others are busy, and loads the model for itself."""

    def __init__(self, source: str | None) -> None:
        self._source, self._lock, self._pool = source, threading.Lock(), _new_pool()

    def run(self, job: Callable[[Model], Result]) -> Result:
        pool = self._pool
        try:
            return pool.submit(_run, self._source, job).result()
        except BrokenProcessPool:
            with self._lock:
                self._pool = _new_pool() if self._pool is pool else self._pool
            raise KoreapasError("the work was stopped, perhaps for want of memory; send it again") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    from joblib import cpu_count  # it knows a container's share

    return ProcessPoolExecutor(min(cpu_count(), MAX_WORKERS), get_context("spawn"), _start)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """Even if it is killed, but only once the job has removed its upload."""
    server = parent_process()
    assert server
    server.join()
    with _busy:
        os._exit(0)


@cache
def _model(source: str | None) -> Model:
    model = load(source)
    assert model.answerer
    gc.freeze()  # so that each collection has only one job's objects to go through
    return model


def _run(source: str | None, job: Callable[[Model], Result]) -> Result:
    with _busy:
        try:
            return job(_model(source))
        finally:
            gc.collect()
