#!/usr/bin/env python3
"""Fills fuzz/corpus from the project's fixtures. Needs qpdf."""

import base64
import json
import re
import subprocess
from itertools import product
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
# The last parts of an input to the `page` target, and what uses them. Object 8 serves as a function or a palette.
WORD = b"BT /F1 9 Tf 9 9 Td (word) Tj ET "
PAINTING = WORD + b"/R cs 0 scn /R gs 0 0 99 99 re f /Pattern cs /R scn 9 w 1 J 0 0 99 99 re B /X1 Do"
SPACES = {
    b"/Separation /A /DeviceCMYK 8 0 R": b"{ dup 0.5 mul exch 0 1 index 4 2 roll 2 copy pop sub neg pop }",
    b"/DeviceN [/A] /DeviceGray << /FunctionType 3 /Encode [0 1] /Functions [<< /FunctionType 2 /C0 [1] >>] >>": b"",
    b"/Indexed /DeviceRGB 1 8 0 R": b"abcdef",
}
PATTERN = b"/PatternType 1 /PaintType 2 /BBox [0 0 50 50] /XStep 50 /YStep 50 /Matrix [1 0 0 1 0 0]"
STATE = b"/ca 0.5 /BM /Multiply /LC 1 /D [[1] 0] /SMask << /S /Luminosity /G 9 0 R >>"
ANNOTATIONS = [
    b"/Highlight /C [0] /QuadPoints [0 20 90 20 0 0 90 0]",
    b"/Ink /C [0 0 0] /BS << /W 9 >> /InkList [[0 9 90 9]]",
    b"/Square /IC [0] /RD [1 1 1 1]",
    b"/FreeText /C [1] /DA (/F1 9 Tf 1 g) /Contents (typed)",
    b"/Widget /FT /Tx /Ff 16777216 /V (word) /MK << /BG [0] >> /AP << /N 9 0 R >>",
]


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


for number, ((space, data), entries) in enumerate(product(SPACES.items(), ANNOTATIONS)):
    annotation = b"/Rect [0 0 90 20] /Subtype " + entries
    parts = [PAINTING, b"/BaseFont /Helvetica", b"", b"", data, WORD, space, PATTERN, WORD, STATE, annotation]
    save("page", f"painting-{number}", SEPARATOR.join(parts))

for fixture in sorted((HERE.parent / "fixtures").rglob("*.pdf")):
    versions = {name: qpdf(*options, fixture, "-") for name, options in REWRITES.items()}
    for version, file in {"original": fixture.read_bytes(), **versions}.items():
        save("structure", f"{fixture.stem}-{version}", file)
        save("pipeline", f"{fixture.stem}-{version}", file)
    for index, seed in enumerate(page_seeds(fixture)):
        save("page", f"{fixture.stem}-{index}", seed)
