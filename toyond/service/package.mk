# Installing and packaging; the GNUmakefile includes this.  The programs find
# each other, and the image's files, from where they are.

MAINTAINER ?= The Toyon authors <toyon@toyon.invalid>
SERVICE	= toyond/service
IMAGE	= $O/share/toyon/image
NOTICES	= $O/share/doc/toyon/copyright

# An installed Toyon carries its source, from which a deploy builds the image.
SOURCE	:= $(sort $(MAKEFILE_LIST) LICENSE $(wildcard *.md regress/setup.sh) \
	  $(shell find lib man toyond toyonctl toyon-*d -name node_modules \
	  -prune -o -type f -print))

IMAGE_FILES = $(addprefix $(IMAGE)/,Dockerfile entry.sh source.tar.gz)

all: $(IMAGE_FILES) $(NOTICES)

$(NOTICES): $(SERVICE)/notices.sh LICENSE $(UI_LOCK)
	$(call step,notices) $< $(UI)/node_modules \
	    $(if $(LLHTTP_OBJS),$(wildcard /usr/share/doc/node-llhttp/copyright)) \
	    >$@.new && mv $@.new $@

$(IMAGE)/%: $(SERVICE)/image/%
	$(call step,copy) cp $< $@

$(IMAGE)/source.tar.gz: $(SOURCE)
	$(call step,tar) COPYFILE_DISABLE=1 tar -czf $@ $^

$O/toyonctl/unit.o lint-c: $O/$(SERVICE)/toyond.service.in.inc
$O/toyond/engine/machine/op_deploy.o lint-c: $O/$(SERVICE)/fly.toml.in.inc

install_in = $(SERVICE)/install.sh "$(1)" "$(2)" "$(3)" $O $(PROGRAMS)

install: all
	@$(call install_in,$(DESTDIR),$(PREFIX),$(MANDIR))
	@echo 'Installed in $(DESTDIR)$(PREFIX).  toyonctl uninstall removes it.'

deb:
	@regress/setup.sh deb
	@$(MAKE) all
	@rm -rf $O/deb $O/toyon_*.deb
	@$(call install_in,$O/deb/debian/toyon,/usr,/usr/share/man)
	@$(SERVICE)/debian/build.sh $O/deb $(VERSION) '$(MAINTAINER)'

test-install:
	@regress/setup.sh test roots
	@$(MAKE) $(IMAGE_FILES)
	@regress/install/run

.PHONY: install deb test-install
