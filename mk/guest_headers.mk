# tests/guest reads mingw-w64's declarations from their preprocessed text.

GUEST_HEADERS := $(BUILD)/tests/guest_headers.i

$(GUEST_HEADERS): $(wildcard include/goldrast/win32/*.h) | $(D3D9_HEADERS)
	@mkdir -p $(@D)
	printf '#include <d3d9.h>\n#include <ddraw.h>\n' | $(CC) $(D3D9_INCLUDES) -E -P -x c - -o $@

test-guest: $(GUEST_HEADERS)
$(BUILD)/obj/tests/guest/headers.o $(BUILD)/lint/tests/guest/headers.c.ok: DEFINES += -DGUEST_HEADERS='"$(GUEST_HEADERS)"'
