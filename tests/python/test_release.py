"""What was written against the first release keeps working; see tests/release/README.md."""

import csv
import io
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "tests/release"
HEADERS = {"released": RELEASE / "include", "current": ROOT / "algorithms/include"}
GOLDEN = {
    "runs": ["runs", "preparations", "failures", "problems", "algorithms"],
    "journeys": ["runs", "journeys", "replans"],
    "smoothing": ["runs", "smoothings"],
    "plugins": ["runs", "journeys"],
}
MAY_DIFFER = re.compile(r".*_ns|prepare_bytes|allocated_bytes")
MAY_GROW = {"gb_grid", "gb_estimator", "gb_search", "gb_heuristic", "gb_cost_model"}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def compile_c(headers, target, *arguments):
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-std=c11", "-ffp-contract=off", "-Wall", "-Werror", "-I", HEADERS[headers]]
    output_of(*compiler, *flags, "-o", target, *arguments)
    return target


def with_library():
    """The library may have been built with the sanitizers."""
    library = Path(os.environ["GRIDBENCH"]).parent / "algorithms/libgridbench.a"
    sanitized = b"__asan_" in library.read_bytes()
    return [library, "-lm", *(["-fsanitize=address,undefined"] if sanitized else [])]


def released_text():
    text = "".join(path.read_text() for path in sorted(HEADERS["released"].glob("*/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def released_fields():
    for name, body in re.findall(r"struct (gb_\w+) \{(.*?)\n\}", released_text(), re.S):
        for declaration in body.split(";"):
            pointer = re.findall(r"\(\*(\w+)\)", declaration)
            for field in pointer or re.findall(r"(\w+)(?:\[\d+\])?(?:,|$)", declaration.strip()):
                yield name, field


def layout_program():
    """Prints each field's place and size, each frozen struct's size, and each constant."""
    fields = [(name, field) for name, field in released_fields() if field != "reserved"]
    enums = "".join(re.findall(r"enum[ \w]*\{(.*?)\}", released_text(), re.S))
    numbers = [f"offsetof({name}, {field})" for name, field in fields]
    numbers += [f"sizeof((({name} *)0)->{field})" for name, field in fields]
    numbers += [f"sizeof({name})" for name in sorted({name for name, _ in fields} - MAY_GROW)]
    numbers += re.findall(r"GB_\w+", enums) + ["GB_ABI_VERSION", "GB_COST_INFINITE"]
    lines = "".join(f'printf("{each} %lld\\n", (long long)({each}));\n' for each in numbers)
    return f"#include <gridbench/gridbench.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"


def test_fields_sizes_and_constants_are_as_released(tmp_path):
    source = tmp_path / "layout.c"
    source.write_text(layout_program())
    released, current = (
        output_of(compile_c(headers, tmp_path / headers, source)).splitlines()
        for headers in HEADERS
    )
    assert {"offsetof(gb_query, replan) 16", "sizeof(gb_counters) 48"} <= {*released}
    assert len(released) > 300 and current == released


def test_every_released_function_keeps_its_type_and_is_exported(tmp_path):
    pattern = r"^(?!static|typedef)(?:const )?\w+ \*?(gb_\w+)\([^;{]*;"
    found = list(re.finditer(pattern, released_text(), re.M))
    assert len(found) > 60
    source = tmp_path / "again.c"
    source.write_text("#include <gridbench/gridbench.h>\n" + "\n".join(each[0] for each in found))
    compile_c("current", tmp_path / "again.o", "-c", source)
    exported = output_of("nm", "--dynamic", "--defined-only", os.environ["GRIDBENCH"]).split()
    assert {each[1] for each in found} <= {*exported}


@pytest.mark.parametrize("headers", HEADERS)
def test_an_embedding_program_prints_what_it_did(tmp_path, headers):
    sources = [RELEASE / "embedding.c", RELEASE / "plugins.c"]
    program = compile_c(headers, tmp_path / "embedding", *sources, *with_library())
    assert output_of(program) == (RELEASE / "golden/embedding.txt").read_text()


def run_experiment(name, tmp_path):
    folder = shutil.copytree(RELEASE, tmp_path / "release")
    if name == "plugins":
        library = folder / "plugins.so"
        compile_c("released", library, "-shared", "-fPIC", folder / "plugins.c", "-lm")
    output_of(os.environ["GRIDBENCH"], "run", folder / f"{name}.yaml", "-o", tmp_path / "r.h5")
    return tmp_path / "r.h5"


def masked_export(results, table):
    text = output_of(os.environ["GRIDBENCH"], "export", results, "--table", table)
    heading, *rows = csv.reader(io.StringIO(text))
    return [heading] + [
        ["*" if cell and MAY_DIFFER.fullmatch(name) else cell for name, cell in zip(heading, row)]
        for row in rows
    ]


def with_savings_undone(rows, golden):
    """An open list may be tuned to hold fewer entries. More would fail a user's gate."""
    for row, old in zip(rows[1:], golden[1:]):
        for place, name in enumerate(golden[0]):
            if name == "memory_bytes" and row[place] and 0 < int(row[place]) < int(old[place]):
                row[place] = old[place]
    return rows


@pytest.mark.parametrize("name", GOLDEN)
def test_released_columns_are_equal_and_in_place(tmp_path, name):
    results = run_experiment(name, tmp_path)
    for table in GOLDEN[name]:
        golden = list(csv.reader(io.StringIO((RELEASE / f"golden/{name}-{table}.csv").read_text())))
        rows = [row[: len(golden[0])] for row in masked_export(results, table)]
        assert with_savings_undone(rows, golden) == golden, table
