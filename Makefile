VERSION := 0.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
FLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Isrc $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

# Each shared library adds a tenth to the time of a command, so an archive is taken where there is one.
archive_or_shared = $(or $(filter /%,$(shell $(CC) $(LDFLAGS) -print-file-name=lib$1.a)),-l$1)
LIBS ?= $(call archive_or_shared,yaml) $(call archive_or_shared,jansson) -ldl

SOURCES := $(sort $(wildcard src/*/*.c src/sched/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
LIBRARY := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
EMBEDDED := $(addprefix $(BUILD)/packed/,$(sort $(wildcard profiles/*.yaml))) \
    $(sort $(wildcard templates/*.mustache src/sched/*/templates/*.mustache templates/completion/* kernels/*)) src/transport/relay.py
PACKER := $(addprefix $(BUILD)/,tools/pack-profile.o $(patsubst %,src/yaml/%.o,packed parse tree) \
    $(patsubst %,src/util/%.o,error file mem number size strings text))
HPCGEN := $(BUILD)/hpcgen
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

all: $(HPCGEN)

$(HPCGEN): $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c Makefile | $(BUILD)/headers-found
	@mkdir -p $(@D)
	$(CC) $(FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/headers-found:
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS) -E -include yaml.h -include jansson.h -include curl/curl.h -x c /dev/null >$@ || \
	    { echo 'hpcgen needs the headers of libyaml, Jansson and libcurl; on Debian or Ubuntu, "make demo" installs them.' >&2; false; }

$(BUILD)/pack-profile: $(PACKER)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/packed/%: % $(BUILD)/pack-profile
	@mkdir -p $(@D)
	@$(BUILD)/pack-profile $< >$@

$(BUILD)/embedded_files.c: src/util/embed.sh $(EMBEDDED) profiles templates kernels $(wildcard src/sched/*/templates)
	@mkdir -p $(@D)
	@LC_ALL=C sh $< $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(CC) $(FLAGS) -c -o $@ $<

demo:
	@tools/install-packages build
	@$(MAKE) -s $(PARALLEL) all
	$(HPCGEN) script cosma-mi300x ./prog
	XDG_CACHE_HOME='$(abspath $(BUILD))/cache' $(HPCGEN) submit local -D $(BUILD) @bandwidth -n 10

docs: $(HPCGEN)
	$(HPCGEN) manual markdown >docs/options.md
	$(HPCGEN) manual rules >docs/check-rules.md
	$(HPCGEN) profile keys >docs/profile-keys.md

clean:
	rm -rf $(BUILD)

include tools/install.mk tests/tests.mk
-include $(OBJECTS:.o=.d)
.DELETE_ON_ERROR:
.PHONY: all demo docs clean
