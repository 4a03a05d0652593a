"""Which install has what the plain one leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager

from koreapas.errors import KoreapasError

_MODULES = {
    "train": "torch transformers lightning hydra omegaconf scipy sklearn statsmodels",
    "charts": "matplotlib koreanize_matplotlib",
    "web": "fastapi starlette uvicorn python_multipart",
    "mcp": "mcp",
    "onnx": "onnx onnxruntime onnxscript",
    "ocr": "pytesseract",
    "wandb": "wandb",
}
_EXTRA_OF = {module: extra for extra, modules in _MODULES.items() for module in modules.split()}


def missing_extra(module: str) -> KoreapasError:
    return KoreapasError(f'this needs {module}; install it with: pip install "koreapas[{_EXTRA_OF[module]}]"')


@contextmanager
def naming_extras() -> Iterator[None]:
    """Turn the failed import of an extra's package into an error that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if module not in _EXTRA_OF:
            raise
        raise missing_extra(module) from error
