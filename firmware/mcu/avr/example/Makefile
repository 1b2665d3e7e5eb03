# `make run` signs image.bin with a new key, builds the example and runs it on simavr.
# Files that are already here are used as they are.

CHIP := atmega2560
F_CPU := 16000000
RUTILE ?= rutile

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
LIBRARY := $(HERE)../..

CFLAGS := -mmcu=$(CHIP) -DF_CPU=$(F_CPU)UL -Os -mrelax -std=c99 -Wall -Wextra -Werror \
  -ffunction-sections -fdata-sections -Wl,--gc-sections \
  -DRUTILE_MLDSA_NATIVE -I$(LIBRARY)/include -I$(LIBRARY)/avr

# The payload comes last, so that a long image cannot push tables beyond the first 64 KiB.
SOURCES := $(wildcard $(LIBRARY)/src/*.c $(LIBRARY)/avr/*.S) $(HERE)secure_boot.c $(HERE)payload.S

secure_boot.elf: $(SOURCES) key.pub image.sig image.bin
	avr-gcc $(CFLAGS) $(SOURCES) -o $@

.PHONY: run
run: secure_boot.elf
	simavr --mcu $(CHIP) --freq $(F_CPU) $<

image.bin:
	echo "Any firmware" >$@

key.pub:
	$(RUTILE) keygen --params ML-DSA-44 --format raw --out key --pub $@

image.sig: image.bin | key.pub
	rm -f $@
	$(RUTILE) sign --key key --out $@ $<
