# The Python package, and the linters for all Python.

LINTS += lint-python
TESTS += test-python

TYPED_PYTHON += crates/py/python/rutile examples

WHEELS := $(TOOLS_DIR)/wheels

lint-python: $(call pip,python)
	$(PYTHON) -m ruff check --quiet
	$(PYTHON) -m ruff format --check --quiet
	$(PYTHON) -m mypy $(TYPED_PYTHON)

# The test of the manual's links needs no wheel.
.PHONY: test-manual
check: test-manual
test-manual: $(call pip,python)
	$(PYTEST) crates/py/tests/test_manual.py

# The wheel has the profile of the Rust tests, so that it shares their build.
test-python: $(call pip,python) apt-cpp polyunit-runners ## Build the wheel, install it in .tools/ and test it
	@rm -rf $(WHEELS)
	$(VENV)/bin/maturin build --quiet --locked --profile dev --interpreter $(PYTHON) --out $(WHEELS)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-index --force-reinstall $(WHEELS)/*.whl
	$(PYTEST) crates/py/tests
