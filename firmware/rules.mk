# OTBN's firmware, and its driver for OpenTitan's host core. Their other tests are the Rust workspace's.

LINTS += lint-host-driver
TESTS += check-firmware

# The tests replace the bus, so this is what compiles the plain register accesses.
lint-host-driver:
	$(CC) -std=c99 -ffreestanding -pedantic -Wall -Wextra -Wconversion -Werror -fsyntax-only \
	  firmware/host/rutile_otbn.c

check-firmware: rutile ## Follow the secrets through all OTBN firmware
	$(RUTILE) check
