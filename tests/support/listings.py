"""Read a folder's listing as a person would: as text, with nothing from the compiler."""

import re
from collections import defaultdict


def rows(listing, section):
    """The lines of a section that are no comments."""
    (text,) = re.findall(rf"(?s)# =+ {section} =+\n(.*?)(?:\n# ===|$)", listing)
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def listed_words(listing):
    """By the memory's name, each address with its word in hex."""
    found = defaultdict(dict)
    roms = re.search(r"# +address +(.*?) +tick", listing)[1].split()
    sections = {"Calls": ["calls"], "Routines": roms}
    if "= Data memory =" in listing:
        sections["Data memory"] = ["data"]
    for section, names in sections.items():
        for address, *cells in map(str.split, rows(listing, section)):
            for name, word in zip(names, cells, strict=False):
                found[name][int(address)] = word
    return found


def hdl_words(path, name):
    """The same for a memory in an HDL file, whose parts follow one another."""
    text = path.read_text()
    if path.suffix == ".v":
        literals = re.findall(rf"\b{name}(_\d)?\[(\d+)\] = \d+'([hd])(\w+);", text)
    else:
        tables = re.findall(rf"(?s) {name}(_\d)? : \w+ := \((.*?)\);", text)
        literals = [
            (part, *each)
            for part, table in tables
            for each in re.findall(r'(\d+) => \d+([xd])"(\w+)"', table)
        ]
    depth = 1 << max(int(index) for _, index, _, _ in literals).bit_length()
    return {
        int(part[1:] or 0) * depth + int(index): f"{int(digits):x}" if base == "d" else digits
        for part, index, base, digits in literals
    }


def assert_holds(path, name, listed):
    """Zeros may be left out, and may fill up a part."""

    def without_zeros(words):
        return {address: word for address, word in words.items() if word != "0"}

    assert without_zeros(hdl_words(path, name)) == without_zeros(listed) != {}, name
