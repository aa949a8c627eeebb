# `make sanitize` runs the tests under AddressSanitizer with UndefinedBehaviorSanitizer, and under ThreadSanitizer,
# each in a build of its own. SANITIZE_GOALS narrows that: `make sanitize-thread SANITIZE_GOALS=test-raster`.
# ThreadSanitizer gets only the tests that start threads.

SANITIZE_BUILD = CFLAGS='-O1 -g1' CXXFLAGS='-O1 -g1' GOLDEN_THREADS=3
THREADED_TESTS := test-base test-core test-raster test-scenes test-d3d9 test-goldens

.PHONY: sanitize sanitize-address sanitize-thread
sanitize: sanitize-address sanitize-thread

sanitize-address:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan SANITIZE=address,undefined,float-cast-overflow $(SANITIZE_BUILD) \
		$(or $(SANITIZE_GOALS),test)

sanitize-thread:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan SANITIZE=thread $(SANITIZE_BUILD) \
		$(or $(SANITIZE_GOALS),$(THREADED_TESTS))

# Criterion ignores the exit status of a test that has passed, so a leak or a race must kill the process to count.
# Tests of allocation failure need malloc to return NULL.
ifneq ($(SANITIZE),)
export ASAN_OPTIONS := abort_on_error=1:allocator_may_return_null=1:$(ASAN_OPTIONS)
export TSAN_OPTIONS := halt_on_error=1:allocator_may_return_null=1:atexit_sleep_ms=0:$(TSAN_OPTIONS)
export UBSAN_OPTIONS := print_stacktrace=1:$(UBSAN_OPTIONS)
endif

# Its source says why. From the support library it would not be linked, since the sanitizer has a rand_r too.
ifeq ($(SANITIZE) $(firstword $(subst -, ,$(MACHINE))),thread x86_64)
TEST_SHIMS := $(BUILD)/obj/tests/support/criterion_tsan.o
endif
