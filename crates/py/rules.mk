# The Python package, and the linters for all Python.

LINTS += lint-python lint-wheel-features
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

# A dependency with other features in the wheel than in the tests would have most crates compiled twice.
features = MAKEFLAGS= cargo tree --locked --target $$(rustc --print host-tuple) --no-dedupe \
  --prefix none --format '{p} [{f}]' $(1) | sort -u
lint-wheel-features:
	@odd=$$(comm -13 <($(call features,--workspace)) <($(call features,--package rutile-py --edges no-dev))); \
	[[ -z $$odd ]] || { echo "Give these the tests' features, as crates/targets/Cargo.toml does: $$odd"; exit 1; }

# The wheel has the profile of the Rust tests, so that it shares their build.
test-python: $(call pip,python) apt-cpp polyunit-runners ## Build the wheel, install it in .tools/ and test it
	@rm -rf $(WHEELS)
	$(VENV)/bin/maturin build --quiet --locked --profile dev --interpreter $(PYTHON) --out $(WHEELS)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --no-index --force-reinstall $(WHEELS)/*.whl
	$(PYTEST) crates/py/tests
