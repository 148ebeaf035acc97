# HiGHS is compiled once for each cargo profile, which takes minutes, so everything here uses the release profile.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PROGRAM := target/release/puzzlemip
ARGS ?= coins

.PHONY: run build test test-library test-long lint lint-scripts test-browser bench dist install build-tools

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
	RUSTDOCFLAGS='-D warnings' cargo doc --release --locked --no-deps --lib

lint-scripts: target/venv-checks/ready
	@scripts/need scripts
	shellcheck .ci/run scripts/need scripts/dist
	target/venv-checks/bin/ruff check benches scripts tests
	target/venv-checks/bin/ruff format --check benches scripts tests
	target/venv-checks/bin/mypy --cache-dir target/mypy benches scripts/notices.py
	npm install --silent --no-audit --no-fund --no-save --prefix target/node eslint@9 @eslint/js@9 globals@16 typescript@5
	NODE_PATH=target/node/node_modules target/node/node_modules/.bin/eslint --config .ci/eslint.config.cjs --max-warnings 0 src/assets
	target/node/node_modules/.bin/tsc --project .ci/tsconfig.json

test-browser: build target/venv-checks/ready
	@scripts/need browser
	target/venv-checks/bin/pytest -q -p no:cacheprovider tests/browser

bench: build target/venv-bench/ready
	@scripts/need solvers
	@scripts/need timer
	target/venv-bench/bin/python benches/bench.py $(SECTIONS)

dist: build
	@scripts/need python
	scripts/dist $(PROGRAM) $(VERSION)

target/venv-checks/ready: .ci/requirements.txt
target/venv-bench/ready: benches/requirements.txt
target/venv-checks/ready target/venv-bench/ready:
	@scripts/need python
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $^
	touch $@
