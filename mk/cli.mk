# The tests of the command run it, so they need it built, and its path.

test-cli: $(BUILD)/goldrast
test-cli: export GOLDRAST_COMMAND = $(BUILD)/goldrast

# They also call its parts.
$(BUILD)/tests/cli: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out src/cli/main.c,$(CLI_SOURCES)))
$(BUILD)/tests/cli: private LIBS := $(LIBRARY) $(LIBS)

# The report's style sheet and script become the strings gr_report_css and gr_report_js.
$(BUILD)/goldrast $(BUILD)/tests/cli: $(BUILD)/obj/embedded/report_css.o $(BUILD)/obj/embedded/report_js.o

$(BUILD)/obj/embedded/report_%.o: src/cli/report.%
	@mkdir -p $(@D)
	@{ echo 'const unsigned char gr_report_$*[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$(@:.o=.c)
	$(COMPILE) -c $(@:.o=.c) -o $@
