PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet

# Packages are installed uncompiled, so each process of the tests would otherwise compile torch and transformers anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: quickstart test lint model calibration

quickstart: outputs/quickstart/metrics.json | .venv/.user
	$(BIN)/koreapas ask examples/libraries.csv "별빛도서관의 좌석 수는?"

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The default model, from the project's own content.
model: | .venv/.user
	$(BIN)/koreapas-train +exp=default overwrite=true
	cp outputs/default/model/* koreapas/loading/default_model/

# Its confidence and threshold, on questions about the real files in KOREAPAS_DATA.
calibration: | .venv/.user
	$(BIN)/python benchmarks/calibrate.py

outputs/quickstart/metrics.json: | .venv/.user
	$(BIN)/koreapas-train +exp=quickstart

# On Linux, PyPI's torch is a CUDA build of several gigabytes. With no NVIDIA GPU, take the CPU build:
# from a wheel that pip can find locally, or else from PyTorch's own index.
.venv/.torch:
	$(PYTHON) -m venv .venv
	if [ "$$(uname)" != Linux ] || nvidia-smi -L >/dev/null 2>&1; then $(PIP) $(TORCH); \
	else $(PIP) --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(PIP) --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH); fi
	touch $@

.venv/.user: pyproject.toml | .venv/.torch
	$(PIP) --editable ".[all]"
	touch $@

.venv/.dev: pyproject.toml | .venv/.torch
	$(PIP) --no-compile --editable ".[dev]"
	touch $@ .venv/.user
