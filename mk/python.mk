# Python: the linters for all of it, and interoperation with `cryptography`.

LINTS += lint-python
TESTS += test-interop

# Other fragments add their Python sources, without their tests.
TYPED_PYTHON +=

PYTEST = $(PYTHON) -m pytest --quiet -p no:cacheprovider

lint-python: $(call pip,python)
	$(PYTHON) -m ruff check --quiet
	$(PYTHON) -m ruff format --check --quiet
	$(if $(strip $(TYPED_PYTHON)),$(PYTHON) -m mypy $(TYPED_PYTHON))

test-interop: rutile $(call pip,python)
	RUTILE=$(RUTILE) $(PYTEST) crates/cli/tests/test_cryptography.py
