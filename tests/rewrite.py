#!/usr/bin/env python3
"""Rewrites every PDF below a folder with qpdf and mutool, and checks that its text and tables stay the same."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ENCRYPT = "qpdf --allow-weak-crypto --encrypt user owner"
# Each rewrite, and the password that then opens the file.
REWRITES = [
    ("qpdf --linearize", ""),
    ("qpdf --object-streams=generate", ""),
    ("qpdf --object-streams=disable --stream-data=uncompress", ""),
    (f"{ENCRYPT} 40 --", "owner"),
    (f"{ENCRYPT} 128 --use-aes=y -- --object-streams=generate", "user"),
    (f"{ENCRYPT} 256 -- --linearize", "owner"),
    ("mutool clean -ggg -z", ""),
    ("mutool clean -d -a", ""),
    ("mutool clean -E rc4-128 -O owner -U user", "user"),
]


def extract(binary: Path, pdf: Path, password: str) -> object:
    """The text and tables, or the error."""
    options = ["--password", password] if password else []
    run = subprocess.run([binary, "extract", pdf, *options], capture_output=True, check=False)
    if run.returncode:
        return run.stderr
    result = json.loads(run.stdout)
    return result["text_content"], result["tables"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/pdf-parser"))
    args = parser.parse_args()
    same = changed = refused = 0
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy.pdf")
        for pdf in sorted(args.folder.rglob("*.pdf")):
            expected = extract(args.binary, pdf, "")
            for command, password in REWRITES:
                copy.unlink(missing_ok=True)
                status = subprocess.run([*command.split(), pdf, copy], capture_output=True, check=False).returncode
                # qpdf exits 3 after warnings.
                if status not in (0, 3) or not copy.exists():
                    refused += 1
                elif extract(args.binary, copy, password) == expected:
                    same += 1
                else:
                    changed += 1
                    print(f"changed: {command} {pdf}", flush=True)
    print(f"{same} the same, {changed} changed, {refused} that the tool could not rewrite")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
