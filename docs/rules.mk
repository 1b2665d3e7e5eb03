# The manual.

TESTS += test-howto
TYPED_PYTHON += mk/follow_howto.py

test-howto: rutile | $(PYTHON) ## Follow docs/internals/extending.md in a copy of the tree
	$(PYTHON) mk/follow_howto.py $(TOOLS_DIR)/howto $(CARGO_TARGET)

.PHONY: isa-reference
isa-reference: rutile ## Write docs/reference/isa.md from the instruction tables
	$(RUTILE) isa >docs/reference/isa.md
