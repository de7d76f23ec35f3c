#!/bin/sh
# Run in a git repository: four agents, each in a worktree of its own, get the same task.
# It allows whatever they ask to run that starts with $ALLOW, and denies the rest.
set -eu
task=$1

supervise() {
  name=$1-$2
  qtm agent read -t "$name" >/dev/null 2>&1 || qtm agent start "$1" --name "$name" --worktree "$name" >&2
  qtm agent prompt -t "$name" "$task"
  while [ "$(qtm agent wait -t "$name" --until request,done,error,idle --timeout 900 | cut -d' ' -f2)" = request ]; do
    qtm agent requests -t "$name" --json | node -e '
      for (const { id, summary } of JSON.parse(fs.readFileSync(0)))
        console.log(summary.startsWith(process.env.ALLOW) && /^[\w -]+$/.test(summary) ? "approve" : "deny", id)' |
      while read -r verb id; do qtm agent "$verb" --request "$id" >&2; done
  done
  qtm agent read -t "$name" > "../$name.txt"
}

for agent in 'claude 1' 'claude 2' 'codex 1' 'codex 2'; do
  supervise $agent &
  jobs="${jobs:-} $!"
done
for job in $jobs; do wait "$job"; done
