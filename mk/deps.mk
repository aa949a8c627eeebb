# `make deps` installs the packages that `demo` and `test` need, and `make deps-all` those of every other target too.
# `make deps-core` installs only those that `make` cannot do without.

PACKAGES_CORE := gcc libc6-dev libstb-dev libxxhash-dev libpng-dev zlib1g-dev
PACKAGES := $(PACKAGES_CORE) g++ libcriterion-dev mingw-w64-common libimgui-dev
PACKAGES_ALL := $(PACKAGES) clang-format clang-tidy pkg-config libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri \
	gcc-mingw-w64-x86-64 gcc-mingw-w64-i686 libz-mingw-w64-dev wine wine64 xvfb xauth python3 time clang libclang-rt-dev \
	libunicorn-dev libastcenc-dev libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers spirv-tools \
	libspirv-cross-c-shared-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
# Only the whole of `make matrix` needs these. CI does not run that, and sets this to nothing.
PACKAGES_MATRIX ?= gcc-i686-linux-gnu libc6-dev-i386-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
PACKAGES_ALL += $(PACKAGES_MATRIX)

# For `make deb` and `make test-install`.
PACKAGES_ALL += cmake dpkg-dev

DEPS_GOALS := $(filter deps-core deps deps-all,$(MAKECMDGOALS))

.PHONY: deps-core deps deps-all install-packages
deps-core deps deps-all:
	@:

# Make brings the files that it includes up to date before it starts on any goal, and starts again if one changed. So
# `make -j deps demo` works in one run, and sees the compiler and the optional parts that it has just installed.
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))
ifneq ($(if $(MAKE_RESTARTS)$(DRY_RUN),,$(DEPS_GOALS)),)
include $(BUILD)/restart.mk
$(BUILD)/restart.mk: install-packages
	@mkdir -p $(@D) && touch $@
endif

install-packages:
	@sh mk/deps.sh $(if $(filter deps-all,$(DEPS_GOALS)),$(PACKAGES_ALL),$(if $(filter deps,$(DEPS_GOALS)),$(PACKAGES),$(PACKAGES_CORE)))
