#!/usr/bin/env python3
"""Loads a backfill's records with the DuckDB query of docs/records.md, and checks them against `schema bigquery`.

Usage: tests/warehouse.py BINARY [FOLDER_OF_PDFS]
"""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

PROJECT = Path(__file__).resolve().parent.parent
CHUNK_SIZE = 2000
NUMERIC = re.compile(r"-?\d{1,29}(\.\d{1,9})?")

Json = Any


def check_fields(record: Json, fields: list[Json]) -> None:
    """Fails on whatever `bq load` would refuse."""
    assert record.keys() <= {field["name"] for field in fields}, f"a field of {list(record)} is not in the schema"
    for field in fields:
        if field["name"] not in record:
            assert field["mode"] == "NULLABLE", f"{field['name']} is missing"
            continue
        value = record[field["name"]]
        assert isinstance(value, list) == (field["mode"] == "REPEATED"), f"{field['name']} is {value!r}"
        for item in value if isinstance(value, list) else [value]:
            expected = {"STRING": str, "NUMERIC": str, "INTEGER": int, "RECORD": dict}[field["type"]]
            assert type(item) is expected, f"{field['name']} has {item!r}"
            assert field["type"] != "NUMERIC" or NUMERIC.fullmatch(str(item)), f"{item} is no NUMERIC"
            if field["type"] == "RECORD":
                check_fields(item, field["fields"])


def values_of(records: list[Json]) -> list[Decimal]:
    rows = [row for record in records for row in record.get("table", {}).get("rows", [])]
    return sorted(Decimal(cell["value"]) for row in rows for cell in row["cells"] if "value" in cell)


def check_backfill(binary: Path, folder: Path) -> None:
    run = subprocess.run([binary, "batch", folder, "--out", "out", "--format", "jsonl"], check=False)
    assert run.returncode in (0, 1), "the backfill did not finish"
    report = Path("out/failures.tsv").read_text().splitlines() if run.returncode else []
    failed = {row.split("\t")[0] for row in report if "\tfailed\t" in row}

    schema = json.loads(subprocess.check_output([binary, "schema", "bigquery"]))
    records = [json.loads(line) for path in Path("out").rglob("*.jsonl") for line in path.read_bytes().splitlines()]
    for record in records:
        check_fields(record, schema)

    database = duckdb.connect()
    database.execute((PROJECT / "docs/records.md").read_text().split("```sql\n")[1].split("```")[0])

    def column(query: str) -> list[Any]:
        return [row[0] for row in database.execute(query).fetchall()]

    sources = set(column("SELECT source FROM records"))
    assert sources == {str(path) for path in folder.rglob("*.pdf")} - failed, "a document is missing"
    assert column("SELECT count(DISTINCT (source, index)) FROM records") == [len(records)], "a key is repeated"
    assert column("SELECT max(length(text)) FROM records")[0] <= CHUNK_SIZE, "a text is too long"
    cells = 'SELECT unnest(row.cells) AS cell FROM (SELECT unnest("table".rows) AS row FROM records)'
    values = column(f"SELECT cell.value FROM ({cells}) WHERE cell.value IS NOT NULL ORDER BY 1")
    assert values and values == values_of(records), "the amounts did not load as they were written"
    share = column("SELECT avg((len(section) > 0)::INTEGER) FROM records")[0]
    print(f"ok: {len(records)} records of {len(sources)} documents, {share:.1%} in a section, {len(values)} amounts")


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    folder = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else PROJECT / "fixtures"
    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        check_backfill(binary, folder)


if __name__ == "__main__":
    main()
