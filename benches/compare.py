#!/usr/bin/env python3
"""Compares the CPU time of pdf-parser with that of other extractors, on any folder of PDFs.

    cargo build --release
    python3.12 -m venv target/peers && target/peers/bin/pip install -r benches/requirements.txt
    target/peers/bin/python benches/compare.py FOLDER [PEER ...]

Nobody's start-up is counted. A peer runs inside this process and writes nothing. pdf-parser runs as `batch --threads 1`
with tables on, and its time is what one more copy of a document adds to a batch, the JSON file that it writes included.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

Seconds = dict[Path, float]

ENOUGH_SECONDS = 0.05
TRIES = 3
MOST_COPIES = 20
WORST_SHOWN = 10


def pymupdf(path: str, *, tables: bool) -> str:
    library = import_module("pymupdf")
    library.TOOLS.mupdf_display_errors(False)
    texts = []
    with library.open(path) as document:
        for page in document:
            texts.append(page.get_text())
            for table in page.find_tables() if tables else []:
                table.extract()
    return "".join(texts)


def pdfium_text(path: str) -> str:
    return "".join(page.get_textpage().get_text_range() for page in import_module("pypdfium2").PdfDocument(path))


def liteparse(path: str) -> object:
    options = {"ocr_enabled": False, "output_format": "markdown", "quiet": True, "num_workers": 1}
    return import_module("liteparse").LiteParse(**options).parse(path)


# Those whose names end in "-text" find no tables.
PEERS: dict[str, Callable[[str], object]] = {
    "pdfboss-text": lambda path: import_module("pdfboss").Document(path).extract_text(),
    "pymupdf-text": partial(pymupdf, tables=False),
    "pdfium-text": pdfium_text,
    "pdf-inspector-text": lambda path: import_module("pdf_inspector").extract_text(path),
    "pdf-inspector": lambda path: import_module("pdf_inspector").process_pdf(path),
    "liteparse": liteparse,
    "pdf_oxide": lambda path: import_module("pdf_oxide").PdfDocument(path).to_markdown_all(),
    "pymupdf": partial(pymupdf, tables=True),
}


def cpu_seconds(work: Callable[[], object]) -> float:
    """The user and system time that `work` takes, in every thread and child process."""

    def used() -> float:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    before = used()
    work()
    return used() - before


def copies_worth_timing(seconds: float) -> int:
    """How often to repeat work that takes `seconds`, so that a short document is not lost in the noise."""
    return max(1, min(MOST_COPIES, round(ENOUGH_SECONDS / max(seconds, 1e-6))))


def time_batch(binary: Path, pdf: Path, copies: int) -> tuple[float, int]:
    """The seconds for a batch of copies of `pdf`, and its page count, which is 0 if it cannot be extracted."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, results = Path(folder, "in"), Path(folder, "out")
        inputs.mkdir()
        for number in range(copies):
            shutil.copyfile(pdf, inputs / f"{number}.pdf")
        command: list[str | Path] = [binary, "batch", inputs, "--out", results, "--threads", "1"]
        seconds = cpu_seconds(lambda: subprocess.run(command, capture_output=True, check=False))
        result = results / "0.pdf.json"
        return seconds, json.loads(result.read_bytes())["metadata"]["page_count"] if result.exists() else 0


def time_ours(binary: Path, pdf: Path) -> tuple[float, int] | None:
    """The seconds that each further copy of `pdf` adds to a batch, and its page count."""
    first, pages = time_batch(binary, pdf, 1)
    if not pages:
        print(f"pdf-parser failed on {pdf}", file=sys.stderr)
        return None
    more = 2 * copies_worth_timing(first)
    one, many = (min(time_batch(binary, pdf, copies)[0] for _ in range(TRIES)) for copies in (1, 1 + more))
    return (many - one if many > one else many) / more, pages


def time_peer(name: str, pdfs: list[Path]) -> Seconds:
    """The seconds for each document that the peer can read, once it is warm."""
    seconds: Seconds = {}
    for pdf in pdfs:
        read = partial(PEERS[name], str(pdf))
        try:
            if read() == "":
                print(f"{name} found no text in {pdf}", file=sys.stderr)
                continue
            seconds[pdf] = cpu_seconds(read)
            if (more := copies_worth_timing(seconds[pdf])) > 1:
                seconds[pdf] = min(sum(cpu_seconds(read) for _ in range(more)) for _ in range(TRIES)) / more
        except (ImportError, KeyboardInterrupt):
            raise
        except BaseException as error:  # noqa: BLE001 (a panic in a Rust extension is not an Exception)
            print(f"{name} failed on {pdf}: {error}", file=sys.stderr)
    return seconds


def print_totals(ours: Seconds, peers: dict[str, Seconds], pages: dict[Path, int]) -> None:
    print(f"{'extractor':<20}{'documents':>10}{'pages':>8}{'CPU ms a page':>15}{'times ours':>12}")
    for name, seconds in {"pdf-parser": ours, **peers}.items():
        total, count = sum(seconds.values()), sum(pages[pdf] for pdf in seconds)
        if count:
            ratio = total / sum(ours[pdf] for pdf in seconds)
            print(f"{name:<20}{len(seconds):>10}{count:>8}{1000 * total / count:>15.3f}{ratio:>12.1f}")


def print_worst(ours: Seconds, peers: dict[str, Seconds]) -> None:
    rows = []
    for pdf, own in ours.items():
        if times := [(seconds[pdf], name) for name, seconds in peers.items() if pdf in seconds]:
            fastest, name = min(times)
            rows.append((fastest / own, own, fastest, name, pdf))
    print(f"\n{'times ours':>10}{'our ms':>10}{'their ms':>10}  {'fastest peer':<20}document")
    for ratio, own, fastest, name, pdf in sorted(rows)[:WORST_SHOWN]:
        print(f"{ratio:>10.1f}{1000 * own:>10.2f}{1000 * fastest:>10.2f}  {name:<20}{pdf}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="searched for PDFs at any depth")
    parser.add_argument("peers", nargs="*", metavar="PEER", help=f"any of {', '.join(PEERS)}; all by default")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parent.parent / "target/release/pdf-parser")
    args = parser.parse_args()
    if unknown := set(args.peers) - set(PEERS):
        parser.error(f"unknown peers: {', '.join(sorted(unknown))}")
    if not args.binary.is_file():
        parser.error(f"there is no {args.binary}: run `cargo build --release`")

    pdfs = sorted(path for path in args.folder.rglob("*") if path.suffix.lower() == ".pdf" and path.is_file())
    runs = {pdf: run for pdf in pdfs if (run := time_ours(args.binary, pdf))}
    if not runs:
        parser.error(f"there is no readable PDF in {args.folder}")
    ours = {pdf: seconds for pdf, (seconds, _) in runs.items()}
    try:
        peers = {name: time_peer(name, list(ours)) for name in args.peers or PEERS}
    except ImportError as error:
        parser.error(f"{error}: run `pip install -r benches/requirements.txt`")
    print_totals(ours, peers, {pdf: count for pdf, (_, count) in runs.items()})
    print_worst(ours, peers)


if __name__ == "__main__":
    main()
