#!/usr/bin/env bash
# Watches a backfill's system calls: no ledger file may appear before the results that it vouches for are on the disk.
# Usage: tests/durability.sh [BINARY]
# shellcheck source=tests/checks.sh
source "$(dirname "$0")/checks.sh"

binary=$(program "${1:-}")
need_debian strace

cd "$work"
mkdir in
for number in {1..20}; do cp "$project/fixtures/invoice.pdf" "in/$number.pdf"; done
strace --follow-forks --quiet=all --output calls --trace '/^(rename.*|syncfs)$' --successful-only \
  "$binary" batch in --out out 2>/dev/null

# A letter for each result, sync and ledger file. Results may go on during a save, which does not vouch for those.
order=$(sed -nE 's/.*\.pdf\.json".*/r/p; s/.*syncfs.*/s/p; s/.*\/ledger\/.*/L/p' calls | tr -d '\n')
[[ $order =~ ^(r*sr*L)*r*sL$ ]] || fail "results, syncs and ledger files came in the order $order"
expect "every result is synced before the ledger has it" "$(tr -cd r <<<"$order" | wc -c)" 20
