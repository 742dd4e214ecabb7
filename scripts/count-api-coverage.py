#!/usr/bin/env python3
"""Counts the core functions, and the pairs of function and error code, that the api suite has a case for.

usage: count-api-coverage.py OPENCL_DOCS UTEST_RUN

OPENCL_DOCS is a checkout of KhronosGroup/OpenCL-Docs. Failures to allocate are not counted.
"""
import collections
import pathlib
import re
import subprocess
import sys
import xml.etree.ElementTree

ALLOCATION_FAILURES = {"CL_OUT_OF_RESOURCES", "CL_OUT_OF_HOST_MEMORY", "CL_MEM_OBJECT_ALLOCATION_FAILURE"}


def without_extensions(text):
    """Drops what stands under `ifdef::cl_...[]`."""
    kept, open_blocks = [], []
    for line in text.splitlines():
        if match := re.fullmatch(r"(ifn?def)::.*\[\]\s*", line):
            open_blocks.append(match[1])
        elif line.startswith("endif::"):
            del open_blocks[-1:]
        elif "ifdef" not in open_blocks:
            kept.append(line)
    return "\n".join(kept)


def specified_pairs(docs, functions):
    pairs = set()
    for name in ("opencl_platform_layer", "opencl_runtime_layer"):
        for page in re.split(r"\n\[open,refpage=", (docs / "api" / f"{name}.asciidoc").read_text())[1:]:
            page = without_extensions(page.split("\n--\n")[1])
            described = set(re.findall(r"api/protos/(\w+)\.txt", page)) & functions
            codes = set(re.findall(r"^ *\* \{(CL_\w+)\}", page, re.M)) - ALLOCATION_FAILURES
            pairs |= {(function, code) for function in described for code in codes}
    # These share their pages with the functions that take properties.
    pairs -= {("clCreateBuffer", "CL_INVALID_PROPERTY"), ("clCreateImage", "CL_INVALID_PROPERTY")}
    return pairs


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    docs = pathlib.Path(sys.argv[1])
    registry = xml.etree.ElementTree.parse(docs / "xml" / "cl.xml")
    functions = {command.get("name") for feature in registry.iter("feature") if float(feature.get("number")) <= 3.0
                 for command in feature.iter("command")}
    errors = {each.get("name") for each in registry.iter("enum") if each.get("value", "").startswith("-")}
    pairs = {pair for pair in specified_pairs(docs, functions) if pair[1] in errors}

    names = subprocess.run([sys.argv[2], "--list", "api/*"], check=True, capture_output=True, text=True).stdout
    covered = pairs & {(function, "CL_" + code.upper()) for function, code in re.findall(r"api/(\w+)/(\w+)\.", names)}
    folder = pathlib.Path(__file__).resolve().parent.parent / "src" / "suites" / "api"
    sources = "".join(re.sub(r"//.*", "", path.read_text()) for path in folder.rglob("*pp"))
    called = functions & set(re.findall(r"\bcl[A-Z]\w+", sources + names))

    print(f"{len(called)} of {len(functions)} functions; not called: {' '.join(sorted(functions - called)) or 'none'}")
    print(f"{len(covered)} of {len(pairs)} pairs; without a case:")
    missing = collections.defaultdict(list)
    for function, code in sorted(pairs - covered):
        missing[code].append(function)
    for code, lacking in sorted(missing.items()):
        print(f"  {code} ({len(lacking)}): {' '.join(lacking)}")


main()
