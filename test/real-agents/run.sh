#!/bin/sh
# Runs the tests in this folder with loopback as their whole network, and in a process namespace of their own, so that
# the daemons that agents start end with them. Linux only. QTM_TEST_AGENTS names a folder to keep the agents in.
# Each test runs with tmux-compat off and then on; QTM_TEST_TMUX_COMPAT=off or =on picks one.
set -eu
cd "$(dirname "$0")/../.."
export QTM_TEST_AGENTS="${QTM_TEST_AGENTS:-/var/tmp/qtm-test-agents-$(id -u)}"
missing=
# Pi needs a newer Node than qtm does.
for package in @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @earendil-works/pi-coding-agent@1.10.0 \
  @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5 @opencode/cli@2.2.5 \
  "node-linux-$(node -p process.arch)@24.24.0"; do
  grep -qs "\"version\": *\"${package##*@}\"" "$QTM_TEST_AGENTS/node_modules/${package%@*}/package.json" ||
    missing="$missing $package"
done
if [ -n "$missing" ]; then
  # Both OpenCodes have a program called opencode, and the tests need no links.
  npm install --prefix "$QTM_TEST_AGENTS" --save-exact --ignore-scripts --no-bin-links --no-audit --no-fund $missing
fi
as_user=
[ "$(id -u)" = 0 ] || as_user=--map-root-user
# Codex objects to a home under /tmp.
TMPDIR=/var/tmp exec unshare $as_user --net --pid --fork --kill-child --mount-proc \
  sh -c 'ip link set lo up && npx vitest run --config "$0" "$@"' "${QTM_TEST_CONFIG:-test/real-agents/vitest.config.mts}" "$@"
