#!/usr/bin/env bash
# `weir-guard scan` as a user runs it, in a real sandbox, on files that real libraries wrote.
set -euo pipefail
guard=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
/usr/bin/python3 "$(dirname "$0")/write_real_files.py" "$work"
cd "$work"

# expect STATUS PATTERN ARGUMENT...
expect() {
  local status=0
  "$guard" scan "${@:3}" >output 2>&1 || status=$?
  if ((status != $1)) || ! grep -q -- "$2" output; then
    echo "scan ${*:3}: wanted status $1 and '$2', got $status:"
    cat output
    exit 1
  fi
}

expect 0 "$(find plain -type f | wc -l) passed, 0 held back" plain
expect 1 "0 passed, $(find active -type f | wc -l) held back" active
if grep uninspectable output; then exit 1; fi
expect 1 "^active/a.xlsx!xl/worksheets/sheet1.xml: formula: cell B1" plain/a.xlsx active/a.xlsx
expect 0 "2 passed" --allow-hazard pickle --allow-hazard formula active/a.xlsx active/a.npz
expect 2 "cannot scan missing: No such file" plain missing
expect 2 "no path"
expect 2 "formula" --allow-hazard formulas plain
ln -s plain link
expect 1 "^link: link" link
expect 0 "0 held back" link/

printf '="a\\b"&1\n' >$'odd "\xff.csv'
"$guard" scan --format json odd* plain/a.pdf >report.json 2>/dev/null || (($? == 1))
/usr/bin/python3 -c '
import json
report = json.load(open("report.json"))
assert report["passed"] == ["plain/a.pdf"], report
assert [(f["path"], f["hazard"]) for f in report["findings"]] == [("odd \"\\xff.csv", "formula")], report'
