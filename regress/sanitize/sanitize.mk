# The tests again, on programs built with AddressSanitizer and UBSan.

SANITIZERS = -O1 -gline-tables-only -fno-omit-frame-pointer \
	  -fsanitize=address,undefined

sanitize:
	@regress/setup.sh test work
	@$(MAKE) adapters
	@$(MAKE) sanitized
	@SANITIZED=1 node regress/sanitize/check.mjs
	@SANITIZED=1 regress/run $(or $(FILES),regress/*/*.test.mjs regress/unit)

sanitized:
	@$(MAKE) O=$O/sanitize SANITIZED=1 CC=clang HARDEN=-fPIE \
	    CFLAGS='$(SANITIZERS)' tests

ifdef SANITIZED
REPORT	= $O/regress/sanitize/report.o
LINK	+= $(REPORT) -Wl,--wrap=msg_read,--wrap=process_heap \
	  -Wl,--wrap=process_reset_signals

$(PROGRAMS) $(UNITS) $(FIXTURES) $(POLICY)/read $(POLICY)/toyon-roles: | $(REPORT)
tests: $O/regress/sanitize/collect

$O/regress/sanitize/collect: regress/sanitize/collect.c regress/sanitize/channel.h
	$(call step,cc) $(CC) $(DEFS) $(WARN) -o $@ $< -lbsd
endif

.PHONY: sanitize sanitized
