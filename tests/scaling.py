#!/usr/bin/env python3
"""Grows a document tenfold in each way that it can grow, and prints how much more CPU time it takes."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

FONT = f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /FirstChar 32 /Widths [{'500 ' * 224}] >>"
# Ten times the input may take this many times as long: n log n, and noise.
WORST_RATIO = 16


def pdf(content: str, pages: int = 20, fonts: int = 1, height: int = 14000) -> bytes:
    """A file whose pages all have `content`, and the fonts /F0 and on."""
    names = "".join(f"/F{n} {4 + n} 0 R " for n in range(fonts))
    kids = "".join(f"{4 + fonts + n} 0 R " for n in range(pages))
    inherited = f"/MediaBox [0 0 2000 {height}] /Resources << /Font << {names}>> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {pages} /Kids [{kids}] {inherited} >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        *[FONT] * fonts,
        *["<< /Type /Page /Parent 2 0 R /Contents 3 0 R >>"] * pages,
    ]
    body, table = bytearray(b"%PDF-1.7\n"), [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    for number, text in enumerate(objects, 1):
        table.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{text}\nendobj\n".encode()
    table.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n")
    return bytes(body) + "".join(table).encode()


def text(x: float, y: float, words: str, font: int = 0) -> str:
    return f"BT /F{font} 8 Tf {x} {y} Td ({words}) Tj ET\n"


def prose(lines: int, columns: int = 1) -> str:
    line = "The quick brown fox jumps over the lazy dog and reads the report"
    return "".join(text(50 + 300 * column, 13900 - 10 * n, line) for column in range(columns) for n in range(lines))


def table(rows: int, ruled: bool, top: int = 13900) -> str:
    cells = (text(54 + 80 * c, top - 12 * r - 9, f"{r * 7 + c},204.50") for r in range(rows) for c in range(6))
    boxes = (f"{50 + 80 * c} {top - 12 * r} 80 -12 re S\n" for r in range(rows) for c in range(6))
    return "".join(cells) + ("".join(boxes) if ruled else "")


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
    "fonts": lambda k: pdf("".join(text(50, 13900 - 10 * n, "word", n) for n in range(100 * k)), 100, 100 * k),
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
            run = subprocess.Popen([binary, "extract", saved.name, "--threads", "1"], stdout=subprocess.DEVNULL)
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
