# `make sanitize` runs the tests under AddressSanitizer with UndefinedBehaviorSanitizer, and under ThreadSanitizer,
# each in a build of its own. SANITIZE_GOALS narrows that: `make sanitize-thread SANITIZE_GOALS=test-raster`.
# ThreadSanitizer gets only the folders that start threads.
# `make sanitize-quick` takes a fraction of the time. It builds only the narrowest instruction set, whose kernels have
# the same source as the others, and runs fewer scenes. It leaves out tests/raster, whose code the scenes run too,
# tests/reliability, which counts its own leaks, and the examples. ThreadSanitizer gets only the tests about threads.

SANITIZE_BUILD = CFLAGS='-O1 -g1' CXXFLAGS='-O1 -g1' GOLDEN_THREADS=3
# xxHash's forced inlining fails at -Og, and GCC's warnings are unreliable there. CI installs the GPU packages during
# this build, so it does without them.
QUICK_BUILD = CFLAGS='-Og -g1 -w -DXXH_NO_INLINE_HINTS=1' TEST_CFLAGS= ISAS=$(firstword $(ISAS)) VULKAN=0 SPIRV_CROSS=0
ADDRESS := SANITIZE=address,undefined,float-cast-overflow
THREADED_TESTS := test-base test-core test-raster test-scenes test-d3d9 test-goldens threads-reliability

.PHONY: sanitize sanitize-address sanitize-thread sanitize-quick sanitize-quick-address sanitize-quick-thread
sanitize: sanitize-address sanitize-thread
sanitize-quick: sanitize-quick-address sanitize-quick-thread

sanitize-address:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan $(ADDRESS) $(SANITIZE_BUILD) $(or $(SANITIZE_GOALS),test)

sanitize-thread:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan SANITIZE=thread $(SANITIZE_BUILD) \
		$(or $(SANITIZE_GOALS),$(THREADED_TESTS))

sanitize-quick-address:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan-quick $(ADDRESS) $(QUICK_BUILD) GOLDRAST_SCENES=40 \
		$(or $(SANITIZE_GOALS),$(filter-out test-raster test-reliability,$(TEST_FOLDERS:%=test-%)))

sanitize-quick-thread:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan-quick SANITIZE=thread $(QUICK_BUILD) GOLDRAST_SCENES=16 \
		$(or $(SANITIZE_GOALS),test-threads)

# The tests about threads: a Criterion pattern for each folder.
THREAD_TESTS_base := *
THREAD_TESTS_d3d9 := kinds/*thread*
THREAD_TESTS_reliability := threads/*
THREAD_TESTS_scenes := paths/*

THREAD_GOALS := $(patsubst THREAD_TESTS_%,threads-%,$(filter THREAD_TESTS_%,$(.VARIABLES)))
.PHONY: test-threads $(THREAD_GOALS)
test-threads: $(THREAD_GOALS)
$(THREAD_GOALS): threads-%: $(BUILD)/tests/%
	$< --filter '$(THREAD_TESTS_$*)' $(TEST_FLAGS)

# Criterion ignores the exit status of a test that has passed, so a leak or a race must kill the process to count.
# Tests of allocation failure need malloc to return NULL.
ifneq ($(SANITIZE),)
export ASAN_OPTIONS := abort_on_error=1:allocator_may_return_null=1:$(ASAN_OPTIONS)
export TSAN_OPTIONS := halt_on_error=1:allocator_may_return_null=1:atexit_sleep_ms=0:$(TSAN_OPTIONS)
export UBSAN_OPTIONS := print_stacktrace=1:$(UBSAN_OPTIONS)
# Vulkan's drivers and layers leave blocks behind when they are unloaded.
ifeq ($(VULKAN),1)
test-gpu test-verify: export ASAN_OPTIONS := $(ASAN_OPTIONS):detect_leaks=0
endif
endif

# Its source says why. From the support library it would not be linked, since the sanitizer has a rand_r too.
ifeq ($(SANITIZE) $(firstword $(subst -, ,$(MACHINE))),thread x86_64)
TEST_SHIMS := $(BUILD)/obj/tests/support/criterion_tsan.o
endif
