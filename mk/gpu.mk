# Which GPU back ends a build has. Each is found by its header; VULKAN=0, SPIRV_CROSS=0 or METAL=0 turns one off.
# libvulkan is loaded at run time, and only Metal and the tests link SPIRV-Cross, so on Linux no program gains a
# dependency. CPU_ONLY builds have nothing of src/gpu. The Makefile reads this before it lists its sources.

has_header = $(shell $(CC) $(CPPFLAGS) -M -x $(1) -include $(2) /dev/null >/dev/null 2>&1 && echo 1 || echo 0)

ifneq ($(CPU_ONLY),)
GPU_LEFT_OUT := src/gpu/%
else

VULKAN := $(or $(VULKAN),$(call has_header,c,vulkan/vulkan_core.h))
SPIRV_CROSS := $(or $(SPIRV_CROSS),$(call has_header,c,spirv_cross/spirv_cross_c.h))
METAL := $(or $(METAL),$(if $(and $(DARWIN),$(filter 1,$(SPIRV_CROSS))),$(call has_header,objective-c,Metal/Metal.h),0))
GPU_DEFINES := $(foreach part,VULKAN SPIRV_CROSS METAL,$(if $(filter 1,$($(part))),-DGR_WITH_$(part)))
# Homebrew has the static libraries.
SPIRV_CROSS_LIBS ?= $(if $(DARWIN),$(addprefix -lspirv-cross-,c msl hlsl cpp reflect glsl core) -lc++,-lspirv-cross-c-shared)
MSL_SOURCES := $(wildcard src/gpu/msl*.c)

ifeq ($(VULKAN),1)
LIBS += -ldl
else
GPU_LEFT_OUT += src/gpu/vulkan%
endif

ifeq ($(METAL),1)
METAL_OBJECTS := $(patsubst %.m,$(BUILD)/obj/%.o,$(wildcard src/gpu/metal*.m))
# Without CoreGraphics a program that has no window gets no device.
LIBS += $(SPIRV_CROSS_LIBS) -framework Metal -framework CoreGraphics -framework Foundation -lobjc
else
GPU_LEFT_OUT += $(MSL_SOURCES)
ifeq ($(SPIRV_CROSS),1)
$(BUILD)/tests/gpu: $(MSL_SOURCES:%.c=$(BUILD)/obj/%.o)
$(BUILD)/tests/gpu: private LIBS += $(SPIRV_CROSS_LIBS)
endif
endif

$(BUILD)/obj/src/%.o: src/%.m
	@mkdir -p $(@D)
	$(COMPILE_SOURCE) -fobjc-arc -c $< -o $@

# Only these folders see the choice. It is in a file's name, so that they are built again when it changes.
GPU_CHOICE := $(BUILD)/obj/gpu-choice-$(VULKAN)$(SPIRV_CROSS)$(METAL)
GPU_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/gpu/*.c tests/gpu/*.c tests/verify/*.c)) $(METAL_OBJECTS)
$(GPU_OBJECTS) $(BUILD)/lint/src/gpu/%: private DEFINES += $(GPU_DEFINES)
$(BUILD)/lint/tests/gpu/% $(BUILD)/lint/tests/verify/%: private DEFINES += $(GPU_DEFINES)
$(GPU_OBJECTS): $(GPU_CHOICE)

# .SECONDARY would let make skip a file that is merely missing, so it is made while the Makefile is read.
ifeq ($(wildcard $(GPU_CHOICE)),)
$(shell mkdir -p $(BUILD)/obj && rm -f $(BUILD)/obj/gpu-choice-* && touch $(GPU_CHOICE))
endif
$(GPU_CHOICE):
	@mkdir -p $(@D) && touch $@

endif
