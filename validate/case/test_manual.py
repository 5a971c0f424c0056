"""The manual and the example cases agree with the program, and the manual's links hold."""

import re


def keys_of_program(whorl):
    """For each key, the facts that `whorl keys` gives in each of its rows."""
    keys = {}
    for name, body in re.findall(r"^(\S+)\n((?:    .*\n)+)", whorl("keys").stdout, re.M):
        keys.setdefault(name, []).append(dict(re.findall(r"^    ([a-z ]+): (.*)", body, re.M)))
    return keys


def keys_of_manual(root):
    reference = (root / "docs" / "case-files.md").read_text().split("\n## Keys\n")[1]
    rows = re.findall(r"^\| `([\w.]+)` \|(.*)\|$", reference.split("\n## ")[0], re.M)
    assert len(rows) == len(dict(rows))
    return {name: [cell.strip() for cell in re.split(r"(?<!\\)\|", cells)] for name, cells in rows}


def test_the_manual_lists_every_key_as_it_is(whorl, root):
    program, manual = keys_of_program(whorl), keys_of_manual(root)
    assert sorted(manual) == sorted(program)
    for name, rows in program.items():
        values, default, rerun, meaning = manual[name]
        assert meaning, name
        for row in rows:
            if re.fullmatch(r"[\w-]+(, [\w-]+)* or [\w-]+", row["takes"]):
                for word in re.split(", | or ", row["takes"]):
                    assert f"`{word}`" in values, name
            required = "required" in row.get("default", "")
            assert required or "default" not in row or f"`{row['default']}`" in default, name
            assert not required or "required" in default, name
            assert row["may change on a rerun"] in rerun, name


def test_every_example_case_is_valid(whorl, root):
    examples = sorted((root / "config").glob("*.yaml"))
    assert examples
    for example in examples:
        assert "makes no use of" not in whorl("plan", example).stdout


def prose_of(page):
    """A page without its blocks of code, whose comments would pass for headings."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    """The anchors of a page's headings, as GitHub spells them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_leads_somewhere(root):
    links = [
        (page, link)
        for page in [root / "README.md", *sorted((root / "docs").rglob("*.md"))]
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`.*?`", "", prose_of(page)))
    ]
    assert links
    broken = []
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{page.name}: {link}")
    assert not broken, "\n".join(broken)
