# Short names for the CMake builds.
BUILD ?= build
CMAKE_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
# CMake's Makefiles start several processes for each file and target. An existing build directory keeps its generator.
ifneq ($(shell command -v ninja),)
export CMAKE_GENERATOR ?= Ninja
endif

.PHONY: all configure demo test bench bench-bindings playground fuzz coverage abi-check api clean

all: configure
	@cmake --build $(BUILD) --parallel $(JOBS)
	@cat $(BUILD)/skipped.txt

configure:
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

demo: configure
	@cmake --build $(BUILD) --parallel $(JOBS) --target heed-demo
	@$(BUILD)/heed-demo --report $(BUILD)/demo.html

test: all
	@ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

bench: all
	@$(BUILD)/heed-bench

bench-bindings:
	@scripts/bench-bindings

playground:
	@playground/serve

fuzz:
	@fuzz/run

coverage:
	@scripts/coverage

abi-check:
	@scripts/abi-check

api:
	@python3 -B bindings/generator/generate.py

clean:
	rm -rf $(BUILD)
