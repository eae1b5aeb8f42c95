#!/usr/bin/env python3
"""Grows a document tenfold in each way that it can grow, and prints how much more CPU time it takes."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

FONT = f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /FirstChar 32 /Widths [{'500 ' * 224}] >>"
WIDE_FONT = (
    "<< /Type /Font /Subtype /Type0 /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0 "
    f"/CIDSystemInfo << /Ordering (GB1) >> /W [1 [{'1000 990 ' * 10500}]] >>] >>"
)
# Ten times the input may take this many times as long: n log n, and noise.
WORST_RATIO = 16


def stream(content: str, entries: str = "") -> str:
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf(
    content: str,
    pages: int = 20,
    fonts: Sequence[str] = (FONT,),
    height: int = 14000,
    forms: Sequence[str] = (),
    annotations: Sequence[str] = (),
) -> bytes:
    """A file whose pages all have `content` and `annotations`, the fonts /F0 and on, and the forms /X0 and on."""
    first_form = 4 + len(fonts)
    first_annotation = first_form + len(forms)
    first_page = first_annotation + len(annotations)
    font_names = "".join(f"/F{n} {4 + n} 0 R " for n in range(len(fonts)))
    form_names = "".join(f"/X{n} {first_form + n} 0 R " for n in range(len(forms)))
    annots = "".join(f"{number} 0 R " for number in range(first_annotation, first_page))
    kids = "".join(f"{first_page + n} 0 R " for n in range(pages))
    inherited = f"/MediaBox [0 0 2000 {height}] /Resources << /Font << {font_names}>> /XObject << {form_names}>> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {pages} /Kids [{kids}] {inherited} >>",
        stream(content),
        *fonts,
        *[stream(form, "/Subtype /Form /BBox [0 0 2000 14000]") for form in forms],
        *annotations,
        *[f"<< /Type /Page /Parent 2 0 R /Contents 3 0 R /Annots [{annots}] >>"] * pages,
    ]
    body, table = bytearray(b"%PDF-1.7\n"), [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    for number, text in enumerate(objects, 1):
        table.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{text}\nendobj\n".encode()
    table.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n")
    return bytes(body) + "".join(table).encode()


def text(x: float, y: float, words: str, font: int = 0, size: int = 8) -> str:
    return f"BT /F{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def prose(lines: int, columns: int = 1, top: int = 13900) -> str:
    line = "The quick brown fox jumps over the lazy dog and reads the report"
    return "".join(text(50 + 300 * column, top - 10 * n, line) for column in range(columns) for n in range(lines))


def table(rows: int, ruled: bool, top: int = 13900) -> str:
    cells = (text(54 + 80 * c, top - 12 * r - 9, f"{r * 7 + c},204.50") for r in range(rows) for c in range(6))
    boxes = (f"{50 + 80 * c} {top - 12 * r} 80 -12 re S\n" for r in range(rows) for c in range(6))
    return "".join(cells) + ("".join(boxes) if ruled else "")


def section(number: int) -> str:
    top = 13900 - 60 * number
    return text(50, top, f"{number + 1}. Terms of payment", size=11 + number % 4) + prose(3, top=top - 16)


def link(line: int) -> str:
    box = f"50 {13898 - 10 * line} 120 {13907 - 10 * line}"
    return f"<< /Subtype /Link /Rect [{box}] /A << /S /URI /URI (https://example.com/{line}) >> >>"


def field(line: int) -> str:
    return f"<< /Subtype /Widget /FT /Tx /V ({line},204.50) /Rect [600 {13888 - 12 * line} 700 {13899 - 12 * line}] >>"


def scattered(count: int, mark: Callable[[int, int], str]) -> str:
    return "".join(mark(n * 7919 % 1900, n * 104729 % 13900) for n in range(count))


# Each takes a size, which is 1 for a busy but ordinary document.
SHAPES: dict[str, Callable[[int], bytes]] = {
    "lines of prose": lambda k: pdf(prose(100 * k), 100),
    "lines in two columns": lambda k: pdf(prose(60 * k, 2), 100),
    "scattered words": lambda k: pdf(scattered(1000 * k, lambda x, y: text(x, y, "word"))),
    "scattered rules": lambda k: pdf(
        prose(50) + scattered(1000 * k, lambda x, y: f"{x} {y} m {x + 40} {y} l {x + 40} {y + 40} l S\n")
    ),
    "rows of a ruled table": lambda k: pdf(table(100 * k, True), 50),
    "rows of an unruled table": lambda k: pdf(table(100 * k, False), 50),
    "tables on a page": lambda k: pdf("".join(table(4, n % 2 == 0, 13900 - 130 * n) for n in range(10 * k)), 100),
    "fonts": lambda k: pdf("".join(text(50, 13900 - 10 * n, "word", n) for n in range(100 * k)), 100, [FONT] * 100 * k),
    "fonts of 21,000 widths": lambda k: pdf(
        "".join(text(50, 13900 - 10 * n, "N-N-", n) for n in range(2 * k)), 1000, [WIDE_FONT] * 2 * k
    ),
    "forms": lambda k: pdf(
        "".join(f"/X{n} Do\n" for n in range(100 * k)),
        100,
        forms=[prose(1, top=13900 - 10 * n) for n in range(100 * k)],
    ),
    "calls of one form": lambda k: pdf(
        "".join(f"q 1 0 0 1 0 {-10 * n} cm /X0 Do Q\n" for n in range(100 * k)), 100, forms=[prose(1)]
    ),
    "headings": lambda k: pdf("".join(map(section, range(20 * k))), 100),
    "links": lambda k: pdf(prose(100 * k), 100, annotations=[link(n) for n in range(100 * k)]),
    "form fields": lambda k: pdf(prose(10), 100, annotations=[field(n) for n in range(100 * k)]),
    "pages": lambda k: pdf(prose(10), 3000 * k),
    "pages of one table": lambda k: pdf(table(40, True, 540), 100 * k, height=580),
}


def cpu_seconds(binary: Path, file: bytes) -> float:
    """The least of three runs."""
    with tempfile.NamedTemporaryFile(suffix=".pdf") as saved:
        saved.write(file)
        saved.flush()
        times = []
        for _ in range(3):
            # Markdown takes every stage that JSON does, and the document stage too.
            command = [str(binary), "extract", saved.name, "--threads", "1", "--format", "markdown"]
            run = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(run.pid, 0)
            if status:
                sys.exit("the extraction failed")
            times.append(usage.ru_utime + usage.ru_stime)
        return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/pdf-parser"))
    binary = parser.parse_args().binary
    worst = 0.0
    for name, shape in SHAPES.items():
        usual, tenfold = cpu_seconds(binary, shape(1)), cpu_seconds(binary, shape(10))
        print(f"{name:26} {usual * 1000:6.0f} ms {tenfold * 1000:7.0f} ms {tenfold / usual:5.1f}x", flush=True)
        worst = max(worst, tenfold / usual)
    return int(worst > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
