# Verify Ethereum's signatures and proofs on VexRiscv with a bls12-381 core, in Verilator.
#   make         install what is missing, build, and run; the last line is the cycles, as JSON
#   make size    the code that one verification takes
#   make clean

# `make -C` would print "Leaving directory" after the JSON. Make 4.4 heeds the first flag here. Make 4.3
# keeps quiet only if it gathers the output of parallel jobs, and has none, as with a recursive recipe.
MAKEFLAGS += --no-print-directory
ifneq ($(filter output-sync,$(.FEATURES)),)
MAKEFLAGS += --jobs=2 --output-sync=target
UNGATHERED := --output-sync=none
endif

run size clean:
	@$(MAKE) -f rules.mk $(UNGATHERED) $@

.PHONY: run size clean
.NOTPARALLEL:
