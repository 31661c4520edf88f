VERSION	= 0.1.0
PREFIX	?= /usr/local
O	?= obj

CFLAGS	?= -O2 -g
WARN	= -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes \
	  -Wmissing-prototypes -Wno-unused-parameter \
	  -Wno-missing-field-initializers $(if $(CI),-Werror)
HARDEN	= -fPIE -fstack-protector-strong -fstack-clash-protection \
	  -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
LINK	= -pie -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed,--gc-sections

pkg	= $(shell pkg-config $(1) 2>/dev/null)

# Debian 12 has no libllhttp, but its node-llhttp package has the C sources.
ifeq ($(call pkg,--modversion libllhttp),)
LLHTTP_OBJS	= $(addprefix $O/llhttp/,api.o http.o llhttp.o)
LLHTTP_FLAGS	= -isystem /usr/share/include/llhttp
else
LLHTTP_LIBS	:= $(call pkg,--libs libllhttp)
endif

DEFS	:= -std=c11 -D_GNU_SOURCE -DTOYON_VERSION='"$(VERSION)"' -I. \
	  $(call pkg,--cflags libbsd-overlay) $(LLHTTP_FLAGS)

# The linker keeps only those that a program calls.
LIBS	= -levent_core -ljansson -lsodium -lseccomp -lbsd

objs	= $(patsubst %.c,$O/%.o,$(wildcard $(addsuffix /*.c,$(1))))
BIN	= $O/bin
LIBEXEC	= $O/libexec/toyon

all:

# program,FILE,FOLDERS,MORE LIBRARIES
define program
ifneq ($(wildcard $(firstword $(2))/main.c),)
PROGRAMS += $(1)
$(1): $(call objs,$(2)) $O/libtoyon.a
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LINK) $$(LDFLAGS) -o $$@ $$^ $(3) $$(LIBS)
endif
endef

$(eval $(call program,$(BIN)/toyonctl,toyonctl))
$(eval $(call program,$(BIN)/toyond,toyond \
    $(addprefix toyond/,agents chat egress engine),-levent_extra))
$(eval $(call program,$(LIBEXEC)/toyon-front,toyond/front, \
    -lmicrohttpd $(LLHTTP_LIBS)))
$(eval $(call program,$(LIBEXEC)/toyon-policyd,toyon-policyd))
$(eval $(call program,$(LIBEXEC)/toyon-sandboxd,toyon-sandboxd \
    $(addprefix toyon-sandboxd/,git jobs tools walls)))
$(eval $(call program,$(LIBEXEC)/toyon-net,toyon-sandboxd/net,-lnftables))
$(eval $(call program,$(LIBEXEC)/toyon-worker,toyon-sandboxd/worker))

$(LIBEXEC)/toyon-front: $(LLHTTP_OBJS)

all: $(PROGRAMS)

$O/libtoyon.a: $(call objs,lib)
	@rm -f $@
	$(AR) rcs $@ $^

$O/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(DEFS) $(CPPFLAGS) $(WARN) $(HARDEN) -ffunction-sections \
	    $(CFLAGS) -MMD -MP -c -o $@ $<

$O/llhttp/%.o: /usr/share/llhttp/%.c
	@mkdir -p $(@D)
	$(CC) $(LLHTTP_FLAGS) $(HARDEN) $(CFLAGS) -c -o $@ $<

clean:
	rm -rf $O

-include $(wildcard $O/*/*.d $O/*/*/*.d)

.PHONY: all clean
