"""The includes and the calls of src/ run one way: between folders, and between files."""

import graphlib
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM


def includes(root):
    """What each module includes. A module is NAME.c with NAME.h, and its table, NAME_ops.h."""
    graph = {}
    for path in (root / "src").rglob("*"):
        if path.suffix in (".c", ".h", ".cu", ".cuh"):
            module = path.relative_to(root / "src").with_suffix("").as_posix().removesuffix("_ops")
            found = re.findall(r'^#include "(.+/.+)\.\w+"', path.read_text(), re.MULTILINE)
            graph.setdefault(module, set()).update(
                {name.removesuffix("_ops") for name in found} - {module}
            )
    return graph


def calls(archives):
    """The object files whose functions or data each one uses."""
    listing = subprocess.run(["nm", "-gPA", *archives], capture_output=True, text=True, check=True)
    symbols = re.findall(r"libwhorl_(\w+\.a\[.+\]): (\S+) (\w)", listing.stdout)
    owners = {name: file for file, name, kind in symbols if kind in "TDRB"}
    graph = {}
    for file, name, kind in symbols:
        if kind == "U" and name in owners:
            graph.setdefault(file, set()).add(owners[name])
    return graph


def folders(root):
    return re.search(r"WHORL_FOLDERS([^)]+)\)", (root / "CMakeLists.txt").read_text())[1].split()


def folder_of(module):
    return "/".join(module.split("/")[:2])


def test_a_folder_includes_only_those_before_it(root):
    order = folders(root)
    upward = [
        (module, other)
        for module, others in includes(root).items()
        for other in others
        if order.index(folder_of(other)) > order.index(folder_of(module))
    ]
    assert upward == []


def test_no_files_include_each_other_in_a_circle(root):
    graph = includes(root)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph) > 100


def test_no_files_call_each_other_in_a_circle(root):
    built = Path(PROGRAM).parent / "src"
    if not built.is_dir():
        pytest.skip("the program is not in its build folder")
    archives = [built / name / f"libwhorl_{Path(name).name}.a" for name in folders(root)]
    graph = calls([path for path in archives if path.exists()])
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph) > 100


def test_the_manual_lists_the_folders_in_order(root):
    page = (root / "docs" / "architecture.md").read_text().split("\n## ")[0]
    assert re.findall(r"^\| `(\w+/\w+)` \|", page, re.MULTILINE) == folders(root)
