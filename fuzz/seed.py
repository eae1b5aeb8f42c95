#!/usr/bin/env python3
"""Fills fuzz/corpus from the project's fixtures. Needs qpdf."""

import base64
import json
import re
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SEPARATOR = b"\n%%PART\n"
# Where `page_file` in lib.rs puts the streams of a font.
STREAM_OBJECTS = {"/ToUnicode": 6, "/Encoding": 7, "/FontFile": 8, "/FontFile2": 8, "/FontFile3": 8}
REWRITES = {
    "plain": ["--stream-data=uncompress", "--object-streams=disable"],
    "packed": ["--stream-data=uncompress", "--object-streams=generate"],
}


def qpdf(*args: str | Path) -> bytes:
    return subprocess.run(["qpdf", *args], capture_output=True, check=False).stdout


def save(target: str, name: str, data: bytes) -> None:
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)


def written(value: Any, objects: dict[str, Any], streams: dict[int, bytes], key: str = "") -> str:
    """`value` in PDF syntax with its references filled in, and its streams moved to `streams`."""
    if isinstance(value, str) and (target := objects.get(f"obj:{value}")):
        if "stream" not in target:
            return written(target["value"], objects, streams, key)
        number = STREAM_OBJECTS.get(key, 9)
        streams[number] = base64.b64decode(target["stream"]["data"])
        return f"{number} 0 R"
    if isinstance(value, dict):
        entries = (f"{k} {written(v, objects, streams, k)}" for k, v in value.items() if k != "/Resources")
        return f"<<{' '.join(entries)}>>"
    if isinstance(value, list):
        return f"[{' '.join(written(item, objects, streams) for item in value)}]"
    if isinstance(value, str):
        return value if value.startswith("/") else f"({value[2:]})"
    return json.dumps(value)


def page_seeds(pdf: Path) -> list[bytes]:
    """The first page's content with each font of the file in turn."""
    document = json.loads(qpdf("--json", "--json-stream-data=inline", pdf) or "{}")
    if not document.get("pages"):
        return []
    objects = document["qpdf"][1]
    parts = (objects[f"obj:{part}"]["stream"]["data"] for part in document["pages"][0]["contents"])
    content = re.sub(rb"/\S+(\s+[\d.]+\s+Tf)", rb"/F1\1", b"\n".join(map(base64.b64decode, parts)))
    seeds = []
    for value in (entry.get("value") for entry in objects.values()):
        if isinstance(value, dict) and value.get("/Type") == "/Font":
            streams: dict[int, bytes] = {}
            font = written(value, objects, streams)[2:-2].encode()
            seeds.append(SEPARATOR.join([content + b" /X1 Do", font, *(streams.get(n, b"") for n in range(6, 10))]))
    return seeds


for fixture in sorted((HERE.parent / "fixtures").rglob("*.pdf")):
    versions = {name: qpdf(*options, fixture, "-") for name, options in REWRITES.items()}
    for version, file in {"original": fixture.read_bytes(), **versions}.items():
        save("structure", f"{fixture.stem}-{version}", file)
        save("pipeline", f"{fixture.stem}-{version}", file)
    for index, seed in enumerate(page_seeds(fixture)):
        save("page", f"{fixture.stem}-{index}", seed)
