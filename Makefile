# A thin front to CMake.
#   ARGS=...      options for `warpgauge run`
#   ARCHS="80 90" architectures to build for, or all; by default this machine's GPUs
#   INSTALL=no    never install packages
#   BUILD=dir     the build folder
#   CMAKE_ARGS=   further options for CMake

BUILD ?= build
JOBS ?= $(shell nproc)
export INSTALL
MAKEFLAGS += --no-print-directory
BUILD_TARGET = cmake --build $(BUILD) --parallel $(JOBS) --target

.PHONY: all bench test test-slurm plots sass lint format package clean
.NOTPARALLEL:

all:
	@scripts/packages.sh build
	@scripts/configure.sh $(BUILD) "-DWARPGAUGE_ARCHS=$(ARCHS)" $(CMAKE_ARGS)
	@$(BUILD_TARGET) warpgauge

bench:
	@scripts/packages.sh bench
	@$(MAKE) all
	@scripts/bench.sh $(BUILD) $(ARGS)

plots:
	@scripts/packages.sh plots
	@$(MAKE) all
	@scripts/draw.sh $(BUILD)

test:
	@scripts/packages.sh test
	@$(MAKE) all
	@$(BUILD_TARGET) tests
	@cd $(BUILD) && ctest --output-on-failure --parallel $(JOBS)

test-slurm: all
	@tests/scripts/slurm.sh $(BUILD)

sass: all
	@$(BUILD_TARGET) sass
	@echo "The listings are in $(BUILD)/sass/"

lint:
	@scripts/packages.sh lint
	@scripts/configure.sh $(BUILD) "-DWARPGAUGE_ARCHS=$(ARCHS)" $(CMAKE_ARGS)
	@scripts/lint.sh $(BUILD)

format:
	@scripts/lint.sh --format

package: all
	@cd $(BUILD) && cpack

clean:
	cmake -E rm -rf $(BUILD)
