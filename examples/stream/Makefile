# Check a stream of 200 BLS signatures on several engines behind a DMA stream, in Verilator.
#   make                    on a toy curve
#   make CURVE=bls12-381    on the real one
#   make clean

CURVE ?= toy.toml
ARCH ?= small
CORES ?= 4
BUILD ?= build
ROOT := $(abspath ../..)
# Unless you name another, the repository's own is installed.
PAIRSMITH ?= $(ROOT)/.venv/bin/pairsmith
export PATH := $(PATH):$(ROOT)/.tools/bin

OUT := $(abspath $(BUILD))/$(basename $(notdir $(CURVE)))-$(ARCH)-$(CORES)

run: $(OUT)/stream
	@$<

# The card signs too, so that the example needs no other implementation of the curve.
$(OUT)/core/manifest.json: $(wildcard $(CURVE)) | $(if $(filter file,$(origin PAIRSMITH)),tools)
	$(PAIRSMITH) build $(CURVE) --arch $(ARCH) --cores $(CORES) --ops bls-verify,g1-msm,g2-hash,g2-msm \
		--bus dma --dma-bits 64 --name card -o $(@D)
	@touch $@

$(OUT)/program.o: main.c dma.h $(OUT)/core/manifest.json
	$(CC) -std=c99 -O2 -Wall -Wextra -I$(OUT)/core/driver -r -nostdlib -o $@ main.c $(OUT)/core/driver/*.c

$(OUT)/stream: dma.cpp $(OUT)/program.o
	rm -f $@
	cd $(OUT)/core && verilator --cc --exe --build -j 0 --output-split 20000 --output-split-cfuncs 2000 \
		-MAKEFLAGS OPT_FAST=-O2 -MAKEFLAGS OBJCACHE= --top-module card -f card.f $(abspath $^) \
		--Mdir ../verilated -o $@ > ../verilator.log

tools:
	@cd $(ROOT) && scripts/install-tools verilator g++
	@$(MAKE) -s -C $(ROOT) .venv/base

clean:
	rm -rf $(BUILD)

.PHONY: run tools clean
