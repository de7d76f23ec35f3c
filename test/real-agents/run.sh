#!/bin/sh
# Runs the tests in this folder with loopback as their whole network, and in a process namespace of their own, so that
# the daemons that agents start end with them. Linux only. QTM_TEST_AGENTS names a folder to keep the agents in.
set -eu
cd "$(dirname "$0")/../.."
export QTM_TEST_AGENTS="${QTM_TEST_AGENTS:-/var/tmp/qtm-test-agents-$(id -u)}"
if [ ! -d "$QTM_TEST_AGENTS/node_modules" ]; then
  # Pi needs a newer Node than qtm does.
  npm install --prefix "$QTM_TEST_AGENTS" --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code@2.1.358 \
    @openai/codex@0.177.3 @earendil-works/pi-coding-agent@1.10.0 "node-linux-$(node -p process.arch)@24"
fi
as_user=
[ "$(id -u)" = 0 ] || as_user=--map-root-user
# Codex objects to a home under /tmp.
TMPDIR=/var/tmp exec unshare $as_user --net --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && npx vitest run --config test/real-agents/vitest.config.mts "$@"' sh "$@"
