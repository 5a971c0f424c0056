"""The includes of src/ run one way: between folders, and between files."""

import graphlib
import re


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


def folders(root):
    return re.search(r"WHORL_FOLDERS([^)]+)\)", (root / "CMakeLists.txt").read_text())[1].split()


def test_a_folder_includes_only_those_before_it(root):
    order = folders(root)
    upward = [
        (module, other)
        for module, others in includes(root).items()
        for other in others
        if order.index(other.split("/")[0]) > order.index(module.split("/")[0])
    ]
    assert upward == []


def test_no_files_include_each_other_in_a_circle(root):
    graph = includes(root)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph) > 100


def test_the_manual_lists_the_folders_in_order(root):
    page = (root / "docs" / "architecture.md").read_text().split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == folders(root)
