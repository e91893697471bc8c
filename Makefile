PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench browser

run: .venv/run.ready
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/test.ready browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

bench: .venv/test.ready browser .peers/inference/ready .peers/joeynmt/ready
	$(BIN)/python -m benchmarks $(ARGS)

# JoeyNMT needs an older protobuf than Streamlit does, so it has an environment to itself.
.peers/%/ready: benchmarks/requirements-%.txt
	$(PYTHON) -m venv .peers/$*
	.peers/$*/bin/python -m pip install --quiet -r $<
	@touch $@

.venv/run.ready: requirements.txt
	@$(PYTHON) -c 'import sys; v = sys.version_info[:2]; sys.exit(0 if (3, 11) <= v <= (3, 14) else \
	"Nazar and TensorFlow need Python 3.11 to 3.14, not %d.%d. Try: make run PYTHON=python3.12" % v)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt --editable .
	@touch $@

.venv/test.ready: .venv/run.ready pyproject.toml
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@

# The tests use a Chromium on PATH, or else Playwright's own.
browser: .venv/test.ready
	@command -v chromium >/dev/null || command -v google-chrome >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release \
	     && apt-get update -qq && apt-get install -y -qq chromium >/dev/null; } \
	|| $(BIN)/playwright install chromium
