#!/usr/bin/env bash
# The last step of action.yml. Its argument is the program. It runs idem diff
# even if idem check fails, so that one job shows every finding.
set -u
idem=$1
status=0

"$idem" check --github --strict="$INPUT_STRICT" --profile="$INPUT_PROFILE" --online="$INPUT_ONLINE" -- "$INPUT_PATH" || status=1
if [[ -n $INPUT_LIVE ]]; then
  "$idem" diff --github --strict="$INPUT_STRICT" --ledger="$INPUT_LEDGER" --allow="${INPUT_ALLOW// /}" -- "$INPUT_LIVE" "$INPUT_PATH" || status=1
fi
exit "$status"
