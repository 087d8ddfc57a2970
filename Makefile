# Each target does its own set-up, into .venv.
PYTHON ?= python3
BIN := .venv/bin
UV := UV_SYSTEM_CERTS=1 .uv/bin/uv
COMPILE := $(UV) pip compile --quiet --python-version 3.11 --no-header --no-annotate
# Tests start many short processes, which gain from cached bytecode and from a Java that is quick to start.
QUICK_START := PYTHONDONTWRITEBYTECODE= \
	JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
PLATFORMS := aarch64-apple-darwin x86_64-pc-windows-msvc x86_64-manylinux_2_34 aarch64-manylinux_2_34

.PHONY: setup demo test lint lock platforms

setup:
	@$(PYTHON) install.py --dev

# `make demo DB=neo4j` runs it on a local Neo4j, with Neo4j Browser.
demo:
	@$(PYTHON) install.py
	$(BIN)/dancekg demo $(if $(DB),--db $(DB)) $(if $(PORT),--port $(PORT))

test: setup
	$(QUICK_START) OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" npm --prefix web run check

lock: setup
	$(COMPILE) --universal pyproject.toml --extra dev --output-file requirements-dev.txt
	$(COMPILE) --universal pyproject.toml --constraints requirements-dev.txt --output-file requirements.txt

# Shows that every pin has a wheel for each system. Nothing is installed or run.
platforms: setup
	@for platform in $(PLATFORMS); do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(COMPILE) --only-binary :all: --python-platform $$platform requirements.txt >/dev/null \
			&& echo "The pins resolve for $$platform" || exit 1; \
	done
