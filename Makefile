PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOCK := requirements.lock

# The lock is a list of constraints: it fixes the version of whatever is installed, and adds nothing.
# So a CPU build of PyTorch brings no CUDA libraries. Given through the environment, it also holds
# for the tools that build a package, for which newer releases of pip read the second variable.
INSTALL := PIP_CONSTRAINT=$(LOCK) PIP_BUILD_CONSTRAINT=$(LOCK) $(BIN)/python -m pip install --quiet

.PHONY: run test lint lock bench browser

run: $(VENV)/run.ready
	$(BIN)/streamlit run app.py $(ARGS)

test: lint browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(VENV)/test.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# This keeps the locked versions where it can. To move one: make lock ARGS="--upgrade-package NAME"
# It does not depend on the environment being current, because the old lock may no longer install.
lock:
	@test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra guidance --extra jax --extra large \
	--universal --python-version 3.11 --fork-strategy fewest --refresh-package nazar-nmt \
	--system-certs --no-python-downloads --quiet --no-annotate --custom-compile-command "make lock" \
	--output-file $(LOCK) $(ARGS)

bench: $(VENV)/test.ready browser .peers/inference/ready .peers/joeynmt/ready
	$(BIN)/python -m benchmarks $(ARGS)

# JoeyNMT needs an older protobuf than Streamlit does, so it has an environment to itself.
.peers/%/ready: benchmarks/requirements-%.txt
	$(PYTHON) -m venv .peers/$*
	.peers/$*/bin/python -m pip install --quiet -r $<
	@touch $@

$(VENV)/run.ready: requirements.txt $(LOCK)
	@$(PYTHON) -c 'import sys; v = sys.version_info[:2]; sys.exit(0 if (3, 11) <= v <= (3, 14) else \
	"Nazar and TensorFlow need Python 3.11 to 3.14, not %d.%d. Try: make run PYTHON=python3.12" % v)'
	@$(PYTHON) -c 'import platform as p, sys; sys.exit(0 if (p.system(), p.machine()) != ("Darwin", "x86_64") else \
	"Nazar needs LiteRT, which has no build for Intel Macs. On Apple silicon, use an arm64 Python.")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

# eflomal is compiled here, by a compiler with OpenMP. Where there is none, the rest is still tested.
$(VENV)/test.ready: $(VENV)/run.ready pyproject.toml
	$(INSTALL) --editable '.[dev]'
	@$(INSTALL) eflomal >$(VENV)/eflomal.log 2>&1 \
	|| echo "eflomal did not build, so the tests that need it will be skipped. See $(VENV)/eflomal.log."
	@touch $@

# The tests use a Chromium on PATH, or else Playwright's own.
browser: $(VENV)/test.ready
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release \
	     && apt-get update -qq && apt-get install -y -qq chromium >/dev/null; } \
	|| $(BIN)/playwright install chromium
