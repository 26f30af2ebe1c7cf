PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PRODUCT_READY := .venv/.product-ready
READY := .venv/.ready
PIP_INSTALL := "$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable

AGENTS := $(CURDIR)/.tools/agents
AGENT_PACKAGES := openclaw@2026.9.6 @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 \
	@google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5 skills@1.7.4

.PHONY: demo test test-agents lint wheels classifier constraints

demo: $(PRODUCT_READY)
	@PATH="$(BIN):$$PATH" sh docs/demo.sh

test: $(READY)
	"$(BIN)/pytest" -n auto --dist loadfile $(ARGS)

# Real agents, each run with no network and a scratch home. Needs Linux and Node 24.16 or later.
test-agents: $(READY)
	npm install --silent --no-package-lock --prefix "$(AGENTS)" $(AGENT_PACKAGES)
	$(PYTHON) -m venv "$(AGENTS)/hermes"
	"$(AGENTS)/hermes/bin/pip" install --quiet hermes-agent==0.19.0
	PATH="$(AGENTS)/node_modules/.bin:$$PATH:$(AGENTS)/hermes/bin" "$(BIN)/pytest" -m agents --no-skips

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform win32
	"$(BIN)/lint-imports"

# Check that every pinned runtime dependency has a wheel for macOS, Windows and Linux.
wheels: $(READY)
	"$(BIN)/python" .ci/check_wheels.py

# Retrain the scanner's classifier. CORPORA lists directories that hold one skill per subdirectory.
classifier:
	$(PYTHON) -m venv .tools/training
	.tools/training/bin/pip install --quiet --constraint constraints.txt --editable ".[training]"
	.tools/training/bin/python -m training.extract .tools/passages.jsonl.xz $(CORPORA)
	.tools/training/bin/python -m training.train .tools/passages.jsonl.xz

# Pin the newest versions that pyproject.toml allows, for every platform.
constraints: $(READY)
	"$(BIN)/uv" pip compile pyproject.toml --quiet --upgrade --universal --python-version 3.11 \
		--extra dev --extra postgres --extra s3 --no-header --no-annotate -o constraints.txt
	"$(BIN)/python" .ci/check_wheels.py

$(PRODUCT_READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Skillward needs Python 3.11 or later: run make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) .
	@touch $@

$(READY): $(PRODUCT_READY)
	$(PIP_INSTALL) ".[dev,postgres,s3]"
	@touch $@
