# A thin front for CMake. Each target first installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory
RUNTIMES ?= $(abspath $(BUILD)-runtimes)
CCCL := cuda-cccl==1.2.1
LINTERS := ruff==0.17.8 mypy==2.5.0 numpy==2.4.6 apache-tvm-ffi==0.1.16
# SKIP is a pattern of tests to leave out.
CTEST = ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error $(if $(SKIP),--exclude-regex '$(SKIP)')

.PHONY: all demo test test-runtimes test-mpi test-python sanitize sanitize-threads portability lint format bench install clean

define build
cmake -S . -B $(1) $(2) >/dev/null
cmake --build $(1) -j $(JOBS)
endef

all:
	@tools/install-packages build
	$(call build,$(BUILD),$(OPTIONS))

demo: all
	$(BUILD)/examples/demo

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

test:
	@tools/install-packages test
	$(call build,$(BUILD),-DLANEWORK_TESTS=ON $(OPTIONS))
	@rm -f $(BUILD)/kernels/sim*/*
	$(CTEST) --label-exclude 'runtimes|mpi'

# The suite on two OpenCL runtimes for CPUs, and the hip back end over a mock.
test-runtimes:
	@tools/install-packages test
	@tools/install-packages runtimes
	@tools/install-runtimes "$(RUNTIMES)"
	$(call build,$(BUILD),-DLANEWORK_TESTS=ON -DLANEWORK_RUNTIMES="$(RUNTIMES)" $(OPTIONS))
	@rm -f $(BUILD)/kernels/intel*/*
	$(CTEST) --label-regex runtimes

# liblanework_mpi under mpirun. After `make test-runtimes`, on OpenCL and the mock of HIP too.
test-mpi:
	@tools/install-packages test
	@tools/install-packages mpi
	$(call build,$(BUILD),-DLANEWORK_TESTS=ON -DLANEWORK_MPI=ON $(OPTIONS))
	$(CTEST) --label-regex mpi

# The wheel, with NumPy, PyTorch and JAX on the CPU.
test-python:
	@tools/install-packages python
	@tools/install-runtimes "$(RUNTIMES)"
	tests/python.sh "$(RUNTIMES)/python/bin/python" "$(abspath $(BUILD))/python" $(OPTIONS)

sanitize:
	$(MAKE) test BUILD=$(BUILD)-sanitize OPTIONS="$(OPTIONS) -DLANEWORK_SANITIZE=ON -DLANEWORK_CPU_TARGETS="

sanitize-threads:
	@tools/install-packages test
	cmake -S . -B $(BUILD)-threads -DLANEWORK_TESTS=ON $(OPTIONS) -DLANEWORK_SANITIZE_THREADS=ON -DLANEWORK_CPU_TARGETS= >/dev/null
	cmake --build $(BUILD)-threads -j $(JOBS) --target test_threads
	ctest --test-dir $(BUILD)-threads -j $(JOBS) --output-on-failure --no-tests=error --tests-regex '^threads/'

# These two follow `make test`, `make test-runtimes` and `make test-mpi`.
portability:
	@tools/install-packages portability
	ROCM_PATH="$(RUNTIMES)/rocm" tests/portability.sh $(BUILD)

lint: $(BUILD)-linters
	tools/lint $(BUILD)

format: $(BUILD)-linters
	tools/lint $(BUILD) --format

$(BUILD)-linters: Makefile
	@tools/install-packages lint
	rm -rf $@
	python3 -m pip install --quiet --target $@ $(LINTERS)

bench:
	@tools/install-packages bench
	test -d $(BUILD)-cccl || python3 -m pip install --quiet --no-deps --target $(BUILD)-cccl '$(CCCL)'
	$(call build,$(BUILD)-bench,-DLANEWORK_BENCHMARKS=ON -DLANEWORK_CCCL_INCLUDE="$(abspath $(BUILD)-cccl)/cuda/cccl/headers/include" $(OPTIONS))

clean:
	rm -rf $(BUILD) $(BUILD)-sanitize $(BUILD)-threads $(BUILD)-bench $(BUILD)-cccl $(BUILD)-linters $(BUILD)-runtimes
