# Tools come from cargo, from pip (pinned, into .tools/) and from the distribution's packages.

# An older make, such as that of macOS, ignores .SHELLFLAGS, and so would miss failures in recipes.
ifeq ($(filter oneshell,$(.FEATURES)),)
$(error This needs GNU make 3.82 or later, not $(MAKE_VERSION))
endif

TOOLS_DIR := $(CURDIR)/.tools
VENV := $(TOOLS_DIR)/venv
PYTHON := $(VENV)/bin/python
PYTEST := $(PYTHON) -m pytest --quiet -p no:cacheprovider

# In a recipe, `$(call apt,PACKAGE...)` installs those that are missing.
apt = @mk/apt-install $(1)

# As a prerequisite, `$(call pip,NAME)` installs the pins of mk/NAME.requirements.txt.
pip = $(VENV)/$(1).installed

$(PYTHON):
	@python3 -c 'import ensurepip' 2>/dev/null || mk/apt-install python3-venv
	@echo "Creating a Python environment in $(VENV)"
	@python3 -m venv $(VENV)

$(VENV)/%.installed: mk/%.requirements.txt | $(PYTHON)
	@echo "Installing with pip:" $$(grep -v '^#' $<)
	@flock $(VENV) $(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@
