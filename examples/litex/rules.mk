# What the Makefile's targets do.
ROOT := ../..
BUILD ?= build
PYTHON ?= python3
# The prefix of a GCC that compiles for RV32: Debian's, Fedora's or Homebrew's.
CROSS ?= riscv64-$(if $(shell command -v apt-get),unknown-elf,$(if $(shell command -v dnf),linux-gnu,elf))-
OPTIMISE ?= -O2
OPERATIONS := bls-verify,g1-sum,g1-decompress,kzg-verify
export PATH := $(PATH):$(abspath $(ROOT))/.tools/bin

VENV := $(BUILD)/venv
CORE := $(BUILD)/core
SOC := $(BUILD)/soc
GENERATOR := $(shell find $(ROOT)/src -name '*.py' -o -name '*.jinja' -o -name '*.toml')
COMPILE := $(CROSS)gcc -march=rv32im -misa-spec=2.2 -mabi=ilp32 -std=c99 -Wall -Wextra -ffreestanding \
	-ffunction-sections -fdata-sections -nostdlib -Wl,--gc-sections -I$(CORE)/driver

run: $(SOC)/simulator $(SOC)/soc_rom.init size
	@cd $(SOC) && ./simulator

size: $(BUILD)/one_verify.elf
	@$(CROSS)size $< | awk 'NR == 2 { print "Code and constants for one verification: " $$1 + $$2 " bytes" }'

clean:
	rm -rf $(BUILD)

# pairsmith's own environment comes first, as its rule says what is wrong with an unfit Python.
tools:
	@cd $(ROOT) && scripts/install-tools verilator g++ $(CROSS)gcc
	@$(MAKE) -s -C $(ROOT) .venv/base

$(VENV)/installed: requirements.txt | tools
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q --disable-pip-version-check -r $<
	@touch $@

$(CORE)/manifest.json: $(GENERATOR) | tools
	$(ROOT)/.venv/bin/pairsmith build bls12-381 --arch small --ops $(OPERATIONS) --bus axi-lite --name bls -o $(CORE)
	@touch $@

$(SOC)/soc.v: soc.py system.py $(CORE)/manifest.json $(VENV)/installed
	PYTHONPATH=$(CORE) $(VENV)/bin/python -B soc.py $(SOC)

# Unsplit, the core is one C++ function that takes the compiler many minutes.
# Verilator's makefile refuses a CURDIR with a space, which does no harm to relative paths.
$(SOC)/simulator: simulator.cpp $(SOC)/soc.v
	@echo "Compiling the SoC with Verilator"
	@cp $< $(SOC)
	@cd $(SOC) && verilator --cc --exe -Wno-fatal -Wno-lint -Wno-style --output-split 20000 \
		--output-split-cfuncs 2000 --top-module soc -f soc.f -o ../simulator $< \
		2>verilator.log || { cat verilator.log; exit 1; }
	@$(MAKE) -s -C $(SOC)/obj_dir -f Vsoc.mk OPT_FAST=-O1 OPT_GLOBAL=-O1 OBJCACHE= CURDIR=. >$(SOC)/compiler.log
	@touch $@

$(BUILD)/inputs.h: inputs.py $(VENV)/installed
	$(VENV)/bin/python $< $@

$(BUILD)/firmware.elf: $(wildcard firmware/*) $(BUILD)/inputs.h $(SOC)/soc.v
	$(COMPILE) $(OPTIMISE) -I$(BUILD) -I$(SOC) -L$(SOC) -T firmware/link.ld -o $@ \
		firmware/*.S firmware/*.c $(CORE)/driver/*.c -lgcc

# The simulator reads the ROM's words from this file when it starts.
$(SOC)/soc_rom.init: $(BUILD)/firmware.elf
	@$(CROSS)objcopy -O binary $< $(BUILD)/firmware.bin
	@od -An -v -tx4 $(BUILD)/firmware.bin >$@

# The linker keeps what these symbols need, and nothing else.
$(BUILD)/one_verify.elf: firmware/memory.c $(CORE)/manifest.json
	@$(COMPILE) -Os -o $@ -e bls_bls_verify -u bls_init -u bls_mmio_read -u bls_mmio_write -u bls_ethereum_suite \
		$< $(CORE)/driver/*.c -lgcc

.PHONY: run size clean tools
.DELETE_ON_ERROR:
