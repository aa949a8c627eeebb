# goldrast. `make` builds the command and both libraries; CONTRIBUTING.md lists the other targets.
# BUILD=DIR keeps a differently configured build apart, and SANITIZE=address,undefined or thread instruments one.

ifneq ($(filter 3.%,$(MAKE_VERSION)),)
$(error goldrast needs GNU Make 4 or later, and this is $(MAKE_VERSION). On macOS, run 'brew install make' and use gmake)
endif

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
DARWIN := $(findstring darwin,$(MACHINE))

# The same bytes everywhere: no fused or reordered float arithmetic, and no x87. These come after CFLAGS, so they win.
EXACT := -ffp-contract=off -fno-fast-math -fno-math-errno $(if $(filter i%86,$(firstword $(subst -, ,$(MACHINE)))),-msse2 -mfpmath=sse)
WARNINGS := -Wall -Wextra -Wshadow -Wundef -Wformat=2 $(if $(WERROR),-Werror)
STRICT := -Wconversion -Wsign-conversion -Wdouble-promotion -Wcast-qual -Wstrict-prototypes -Wmissing-prototypes -Wvla
INSTRUMENT := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
INCLUDES := -Iinclude -Isrc
DEFINES = -D_GNU_SOURCE $(ISAS:%=-DGR_WITH_%)
COMPILE = $(CC) -std=c11 $(DEFINES) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(EXACT) $(WARNINGS) $(INSTRUMENT) -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(INSTRUMENT) -pthread
LIBS := -lpng -lz -lm

# Each NAME_simd.c is compiled once for every instruction set of the target. ISAS=avx2, in a fresh BUILD, builds fewer.
ISAS := $(if $(filter x86_64% i386% i486% i586% i686%,$(MACHINE)),sse2 avx2 avx512,$(if $(filter aarch64% arm64%,$(MACHINE)),neon))
ISA_FLAGS_sse2 := -msse2 -mno-sse3
ISA_FLAGS_avx2 := -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt -mno-avx512f
ISA_FLAGS_avx512 := -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd -mfma -mf16c -mbmi -mbmi2 -mpopcnt
# At -O0 many of GCC's AVX-512 intrinsics are macros, which convert the sign of a mask.
ISA_FLAGS_avx512 += $(if $(filter -O0,$(CFLAGS)),-Wno-sign-conversion)
ISA_FLAGS_neon :=

# CPU_ONLY=1, in a fresh BUILD, makes a library with no sink but the CPU's and captures, which reads no image and so
# needs no libpng. Windows builds are always so.
CPU_ONLY ?= $(if $(findstring mingw,$(MACHINE)),1)
$(BUILD)/obj/src/core/sinks.o: DEFINES += $(if $(CPU_ONLY),-DGR_CPU_ONLY)

.DEFAULT_GOAL := all
include mk/gpu.mk mk/parts.mk

SIMD_SOURCES := $(wildcard src/*/*_simd.c)
CLI_SOURCES := $(wildcard src/cli/*.c)
HOST_SOURCES := $(if $(CPU_ONLY),$(wildcard src/golden/read*.c src/gpu/*.c src/range/*.c src/verify/*.c))
LIB_SOURCES := $(filter-out $(SIMD_SOURCES) $(CLI_SOURCES) $(HOST_SOURCES) $(GPU_LEFT_OUT) $(D3D9_LEFT_OUT),$(wildcard src/*/*.c))
KERNEL_SOURCES := $(filter-out $(HOST_SOURCES),$(SIMD_SOURCES))
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o) $(foreach isa,$(ISAS),$(KERNEL_SOURCES:%.c=$(BUILD)/obj/%.$(isa).o)) \
	$(METAL_OBJECTS)
LIBRARY := $(BUILD)/libgoldrast.a

VERSION := $(shell sed -n 's/^.define GR_VERSION "\(.*\)"/\1/p' include/goldrast/base.h)
# Raised by a release that breaks programs linked with the one before.
SOVERSION := 0
ifeq ($(DARWIN),)
SHARED := $(BUILD)/libgoldrast.so
SONAME := libgoldrast.so.$(SOVERSION)
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)
else
SHARED := $(BUILD)/libgoldrast.dylib
SONAME := libgoldrast.$(SOVERSION).dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SONAME) -current_version $(VERSION)
endif

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
all: required-parts $(BUILD)/goldrast $(LIBRARY) $(SHARED)
	@$(NAME_PARTS_LEFT_OUT)

COMPILE_SOURCE = $(COMPILE) $(STRICT) -fPIC -fvisibility=hidden

$(BUILD)/obj/src/%.o: src/%.c
	@mkdir -p $(@D)
	$(COMPILE_SOURCE) -c $< -o $@

define ISA_RULE
$(BUILD)/obj/src/%.$(1).o: src/%.c
	@mkdir -p $$(@D)
	$$(COMPILE_SOURCE) $$(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call ISA_RULE,$(isa))))

# Appended to a fresh archive, since files of different folders may share a name.
$(LIBRARY): $(LIB_OBJECTS) $(D3D9_CHOICE)
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

# The link lets a program run against the build folder.
$(SHARED): $(LIB_OBJECTS) $(D3D9_CHOICE)
	$(LINK) $(SHARED_FLAGS) $(filter %.o,$^) $(LIBS) -o $@
	@ln -sf $(@F) $(BUILD)/$(SONAME)

$(BUILD)/goldrast: $(CLI_SOURCES:%.c=$(BUILD)/obj/%.o) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(filter-out mk/gpu.mk mk/parts.mk,$(sort $(wildcard mk/*.mk)))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
