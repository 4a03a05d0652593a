PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet

# Packages are installed uncompiled, so each process of the tests would otherwise compile torch and transformers anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: quickstart suite test lint model calibration

quickstart: .venv/.asking
	$(BIN)/koreapas ask koreapas/examples/sales.xlsx "판교점 3월 매출은 얼마야?" "지점별 매출액 합계는?" \
		"가구가 전체 매출에서 차지하는 비중은?" "직원이 가장 많은 지점은?" "야간 매출은?"
	@echo 'Your own file:  $(BIN)/koreapas ask FILE "QUESTION"'
	@echo 'In a browser:   $(BIN)/koreapas serve'

# Everything that training needs.
suite: .venv/.user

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.asking: pyproject.toml | $(BIN)/python
	$(PIP) --editable ".[web]"
	touch $@

# On Linux, PyPI's torch is a CUDA build of several gigabytes. With no NVIDIA GPU, take the CPU build:
# from a wheel that pip can find locally, or else from PyTorch's own index.
.venv/.torch: | $(BIN)/python
	if [ "$$(uname)" != Linux ] || nvidia-smi -L >/dev/null 2>&1; then $(PIP) $(TORCH); \
	else $(PIP) --no-deps --no-index $(TORCH) 2>/dev/null \
		|| $(PIP) --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH); fi
	touch $@

.venv/.user: pyproject.toml | .venv/.torch
	$(PIP) --editable ".[all]"
	touch $@ .venv/.asking

.venv/.dev: pyproject.toml | .venv/.torch
	$(PIP) --no-compile --editable ".[dev]"
	touch $@ .venv/.user .venv/.asking
