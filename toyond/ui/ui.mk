# The web UI, which the front carries inside it.  Included by GNUmakefile.

UI	= toyond/ui
UI_FILES := $(shell find $(UI) -name node_modules -prune -o -print)
UI_LOCK	= $(UI)/node_modules/.installed-lock
ESBUILD	= $(UI)/node_modules/.bin/esbuild --log-level=warning --bundle --minify \
	  --target=chrome123,firefox128,safari17.5 --legal-comments=none \
	  --alias:entities=./$(UI)/chat/entities.ts

$(UI_LOCK): $(UI)/package-lock.json
	@cmp -s $< $@ || { echo 'Installing npm packages in $(@D)'; cd $(UI) && \
	    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error; }
	@cp $< $@

# main.css has every rule, so the stylesheets of the other parts are dropped.
$O/ui/index.html: $(UI_FILES) $(UI_LOCK)
	$(call step,bundle) rm -rf $(@D) && \
	    $(ESBUILD) $(UI)/main.tsx --format=esm --splitting --outdir=$(@D) \
	    '--chunk-names=parts/[name]-[hash]' && rm -f $(@D)/parts/*.css && \
	    $(ESBUILD) $(UI)/worker.ts --outdir=$(@D) && cp $(UI)/static/* $(@D)

$O/ui.inc: $O/ui/index.html
	$(call step,embed) $(UI)/embed.sh $O/ui >$@.new && mv $@.new $@

$O/toyond/front/assets.o lint-c: $O/ui.inc

# The script that the relay adds to framed previews.
$O/framed.js: $(wildcard $(UI)/framed/*) $(UI_LOCK)
	$(call step,bundle) $(ESBUILD) $(UI)/framed/main.ts --outfile=$@

$O/framed.inc: $O/framed.js
	$(embed)

$O/toyond/front/own.o lint-c: $O/framed.inc

lint-ts: $(UI_LOCK)
	@regress/node_modules/.bin/tsc --strict --project $(UI)

.PHONY: lint-ts
