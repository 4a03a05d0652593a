PYTHON ?= python3
TORCH := torch==2.13.0
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet

# Packages are installed uncompiled, so each process of the tests would otherwise compile torch and transformers anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: quickstart paper suite test lint model calibration constraints

quickstart: .venv/.asking
	$(BIN)/koreapas ask koreapas/examples/sales.xlsx "판교점 3월 매출은 얼마야?" "지점별 매출액 합계는?" \
		"가구가 전체 매출에서 차지하는 비중은?" "직원이 가장 많은 지점은?" "야간 매출은?"
	@echo 'Your own file:  $(BIN)/koreapas ask FILE "QUESTION"'
	@echo 'In a browser:   $(BIN)/koreapas serve'

# The paper's whole method, small. An interrupted step resumes, and a finished one is not done again.
BACKBONE := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
PAPER := outputs/paper
paper: $(PAPER)/table5.json
	$(BIN)/koreapas-train --sweep sweep.yaml +exp=finetune_toy sweep_dir=$(PAPER)/runs \
		data=toy seed=0 head.losses=cell+row+column,tapas $(SETTINGS)
	$(BIN)/koreapas report $(PAPER)/runs --mlm $(PAPER)/table5.json --out $(PAPER)/report
	$(BIN)/koreapas compare $(PAPER)/runs/toy-cell+row+column-seed0 $(PAPER)/runs/toy-tapas-seed0
	@echo 'These are toy figures, from invented tables and minutes of training. They say nothing about the method.'
	@echo 'The report:     $(PAPER)/report/report.html'
	@echo 'The real thing: docs/reproduce.md'

$(PAPER)/corpus/summary.json: | .venv/.user
	$(BIN)/koreapas data get toy
	$(BIN)/koreapas corpus build --tabular data/toy/KorWikiTabular.json --articles data/toy/articles.ndjson \
		--exclude data/toy/KorWikiTQ_ko_dev.json --embedder $(BACKBONE) --out $(PAPER)/corpus

$(PAPER)/pretrain/metrics.json: | $(PAPER)/corpus/summary.json
	$(BIN)/koreapas-train +exp=pretrain_toy backbone.name=$(BACKBONE) $(SETTINGS)

$(PAPER)/table5.json: | $(PAPER)/pretrain/metrics.json
	$(BIN)/koreapas mlm-accuracy data/toy/KorWikiTQ_ko_dev.json -m $(PAPER)/pretrain/model --out $@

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

# After an upgrade that the tests pass. Torch's build, and what it brings for CUDA, depend on the machine.
constraints:
	{ echo '# The versions that CI tests, on Linux with Python 3.11. `make constraints` writes this.'; \
	$(BIN)/python -m pip list --format freeze --exclude koreapas --exclude pip | sed 's/+.*//' \
		| grep -v -i -E '^(nvidia|cuda|triton)'; } > constraints.txt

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

.venv/.user: pyproject.toml constraints.txt | .venv/.torch
	$(PIP) --constraint constraints.txt --editable ".[all]"
	touch $@ .venv/.asking

.venv/.dev: pyproject.toml constraints.txt | .venv/.torch
	$(PIP) --no-compile --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/.user .venv/.asking
