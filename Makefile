GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NPM_BIN := node_modules/.bin
EXTENSION_SOURCES := $(shell find collector-js/src extension/src extension/static -type f)
# Without the checkout's path in them, builds share one cache and name no folder of the builder's.
export GOFLAGS += -trimpath

PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

.PHONY: snapshots package test-install build extension test lint browser

build: extension
	CGO_ENABLED=0 go build -o bin/jev ./host/cmd/jev

extension: extension/dist/build-id

package: extension
	rm -rf dist
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} CGO_ENABLED=0 \
			go build -ldflags='-s -w' -o dist/binaries/$$platform/jev ./host/cmd/jev || exit; \
	done
	scripts/package dist/binaries dist

.PHONY: soak

# ARGS goes to the test, such as "-seed 2 -only crashed".
soak: build browser
	go test -count=1 -timeout 0 -v ./e2e/soak -tasks 1000 -faults 200 $(ARGS)

.PHONY: demo

demo: build browser
	@go run ./demo

test: lint build
	scripts/need-browser --display
	go build -race -o bin/jev-race ./host/cmd/jev
	JEV_RACE_BINARY=$(CURDIR)/bin/jev-race RAPID_SEED=1 RAPID_NOFAILFILE=1 go test -race -count=1 ./...

# These build the committed source from scratch, several times.
test-install: build browser
	go test -tags slow -count=1 -timeout 30m -run Slow ./installer

.PHONY: bench miniwob refind

# ARGS goes to the flows, such as "-only form -rounds 15".
bench: build
	@scripts/need-browser --display
	@go run ./bench/speed $(ARGS)
ifndef ARGS
	@echo; go run ./bench/refind/report
	@echo; go run ./bench/survey
endif

# MINIWOB_DIR names a checkout of the suite. ARGS takes flags and patterns of tasks, such as "-v drag-*".
miniwob: build browser
	$(NPM_BIN)/esbuild bench/miniwob/choosers/main.ts --bundle --log-level=warning --outfile=bin/miniwob.js
	@set -f; go run ./bench/miniwob $(ARGS)

refind: build browser
	@go run ./bench/refind/report $(ARGS)

.PHONY: picture

# Leaves the README's picture, and in bin the other looks of that state.
picture: build browser
	UI_PICTURES=$(CURDIR)/bin go test -count=1 -run TestConfirmAndDecline ./e2e/ui
	cp bin/panel-confirm-light-360.png docs/side-panel.png

lint: extension
	$(GOLANGCI_LINT) run
	$(NPM_BIN)/biome ci --error-on-warnings
	$(NPM_BIN)/tsc
	$(NPM_BIN)/tsc --project installer/npm

# Rewrites the expected output beside each page in testdata/pages. Review the diff.
snapshots: extension browser
	go test ./e2e/collector -run TestSnapshots -update
	go test ./mcp -update

browser:
	@scripts/need-browser

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts

installer/testdata/clients/node_modules/.package-lock.json: installer/testdata/clients/package-lock.json
	cd $(<D) && npm ci --no-audit --no-fund --ignore-scripts && node node_modules/@anthropic-ai/claude-code/install.cjs

schemas/types.gen.ts: $(wildcard schemas/*.go schemas/generate/*.go) node_modules/.package-lock.json
	go run ./schemas/generate | $(NPM_BIN)/json2ts >$@

extension/dist/build-id: $(EXTENSION_SOURCES) scripts/build-extension schemas/types.gen.ts
	scripts/build-extension

.DELETE_ON_ERROR:
