# HiGHS is compiled once for each cargo profile, which takes minutes, so everything here uses the release profile.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
HOST = $(shell rustc -vV | sed -n 's/^host: //p')
WINDOWS := $(filter Windows_NT,$(OS))
NAME := puzzlemip$(if $(WINDOWS),.exe)
# The folder of a Python environment's programs.
BIN := $(if $(WINDOWS),Scripts,bin)
PROGRAM := target/release/$(NAME)
INSTALL_WHEEL := pip install --quiet --disable-pip-version-check --force-reinstall dist/puzzlemip-*.whl
ARGS ?= coins
READERS ?= language lp mps tables pictures moves
FUZZ_SECONDS ?= 600

.PHONY: run build test test-library test-long lint lint-scripts test-browser test-python fuzz fuzz-seeds bench bundle dist wheel page install build-tools

run: build
	$(PROGRAM) $(ARGS)

build-tools:
	@scripts/need build

build: build-tools
	cargo build --release --locked

install: build-tools
	cargo install --locked --path .

test: build-tools
	@scripts/need solvers
	cargo test --release --locked

test-library: build-tools
	cargo test --release --locked --no-default-features --test api --test document --examples

test-long: build-tools
	cargo test --release --locked --lib no_verdict_is_wrong_in_a_long_run -- --ignored --nocapture

lint: build-tools
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo clippy --release --locked --all-targets --no-default-features -- -D warnings
	cargo clippy --release --locked --no-default-features --features page -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --release --locked --no-deps --lib

lint-scripts: target/venv-checks/ready
	@scripts/need scripts
	shellcheck .ci/run scripts/need scripts/dist scripts/instrument scripts/page scripts/wheel
	target/venv-checks/bin/ruff check benches examples python scripts tests
	target/venv-checks/bin/ruff format --check benches examples python scripts tests
	target/venv-checks/bin/mypy --cache-dir target/mypy benches python scripts
	npm install --silent --no-audit --no-fund --no-save --prefix target/node eslint@9 @eslint/js@9 globals@16 typescript@5
	NODE_PATH=target/node/node_modules target/node/node_modules/.bin/eslint --config .ci/eslint.config.cjs --max-warnings 0 src
	target/node/node_modules/.bin/tsc --project .ci/tsconfig.json

test-browser: build page target/venv-checks/ready
	@scripts/need browser
	target/venv-checks/bin/pytest -q -p no:cacheprovider tests/browser

test-python: wheel target/venv-checks/ready
	target/venv-checks/bin/$(INSTALL_WHEEL)
	target/venv-checks/bin/pytest -q -p no:cacheprovider tests/python

fuzz: $(READERS:%=fuzz-reader-%)

fuzz-seeds: build-tools
	@scripts/need fuzzer
	cargo test --release --locked --no-default-features --test fuzz

fuzz-reader-%: fuzz-seeds
	READER=$* RUSTC_WORKSPACE_WRAPPER=$(CURDIR)/scripts/instrument \
	  cargo test --release --locked --no-default-features --test fuzz -- target/tmp/fuzz/$* \
	  -artifact_prefix=target/tmp/fuzz/$*- -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=10 \
	  -rss_limit_mb=1024 -print_final_stats=1

bench: wheel page target/venv-bench/ready
	target/venv-bench/bin/$(INSTALL_WHEEL)
	@scripts/need solvers
	@scripts/need timer
	@scripts/need browser
	target/venv-bench/bin/python benches/bench.py $(SECTIONS)

# What both the archive and the wheel hold: the program, and the licences of all that is linked into it.
bundle: build
	@scripts/need python
	mkdir -p target/bundle
	strip -o target/bundle/$(NAME) $(PROGRAM)
	cargo metadata --locked --format-version 1 --filter-platform $(HOST) \
	  | python3 -X utf8 scripts/notices.py >target/bundle/THIRD-PARTY-LICENSES.txt

dist: bundle
	scripts/dist puzzlemip-$(VERSION)-$(HOST)

page:
	@scripts/need build
	@scripts/need python
	scripts/page

wheel: bundle target/venv-wheel/ready
	PATH="$(CURDIR)/target/venv-wheel/$(BIN):$$PATH" scripts/wheel

target/venv-wheel/ready: python/requirements.txt
target/venv-checks/ready: .ci/requirements.txt
target/venv-bench/ready: benches/requirements.txt
target/venv-checks/ready target/venv-bench/ready target/venv-wheel/ready:
	@scripts/need python
	python3 -m venv $(@D)
	$(@D)/$(BIN)/pip install --quiet --disable-pip-version-check -r $^
	touch $@
