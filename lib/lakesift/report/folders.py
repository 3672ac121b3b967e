"""The top of the folder tree, from a sum for each folder that directly holds files."""

import os
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from lakesift.report.records import FolderSummary, Group
from lakesift.report.sums import COUNTS, MEASURES, groups, summed, total

_IN_A_NAME = bytes(range(256)).replace(b"/", b"")
_MOST_CHILDREN = (24, 16)  # at each level


def folders_of(paths: pa.Array) -> pa.Array:
    """As a dictionary array, without the closing slash: a file at the very top lies in ""."""
    closed = pc.ascii_rtrim(paths, _IN_A_NAME).dictionary_encode()
    names = pc.binary_replace_slice(closed.dictionary, -1, 1 << 30, "")
    return pa.DictionaryArray.from_arrays(closed.indices, names, safe=False)


def common_folder(first: str, last: str) -> str:
    """The folder that holds the least and the greatest of some paths, and so all of them."""
    shared = os.path.commonprefix([first, last])  # noqa: RUF071 - cut back to a folder below
    folder = shared[: shared.rfind("/") + 1]
    return "" if folder.endswith("://") and folder.count("/") == 2 else folder


def folder_tree(folders: pa.Table) -> list[FolderSummary]:
    closed = pc.binary_join_element_wise(folders["name"], "", "/")
    return _children(folders.set_column(0, "name", closed), 0)[1] if len(folders) else []


def riskiest_branches(tree: list[FolderSummary], limit: int) -> list[Group]:
    """Of the tree's lowest folders, those with the most sensitive files, then personal ones."""
    lowest = []
    for top in tree:
        # One with files of its own stays whole, so that those are not passed over.
        is_split = top.children and all(child.kind == "folder" for child in top.children)
        lowest += [f.files for f in (top.children if is_split else [top]) if f.kind == "folder"]
    flagged = (group for group in lowest if group.sensitive or group.personal)
    return sorted(flagged, key=lambda g: (-g.sensitive, -g.personal, g.name))[:limit]


def _children(folders: pa.Table, level: int) -> tuple[str, list[FolderSummary]]:
    """Skips the folders that hold nothing but one other, and says where that leads."""
    ends = pc.min_max(folders["name"]).as_py()
    root = common_folder(ends["min"], ends["max"])
    if level == len(_MOST_CHILDREN) or (level and len(folders) == 1):
        return root, []
    names = folders["name"].combine_chunks()
    if root in ("", "/") and pc.any(pc.match_substring_regex(names, "^[^/]+://")).as_py():
        below = pc.replace_substring_regex(names, r"(?s)^((?:[^/]+:/)?/[^/]*).*", r"\1")
    else:
        below = pc.binary_replace_slice(names, 0, len(root.encode()), "")
        below = pc.list_element(pc.split_pattern(below, "/", max_splits=1), 0)
    encoded = below.dictionary_encode()
    children = summed(folders.set_column(0, "name", encoded.indices), "name", MEASURES)
    files = sum(children[name].to_numpy() for name in COUNTS)
    children = children.append_column("index", children["name"]).append_column("files", [files])
    children = children.set_column(0, "name", encoded.dictionary.take(children["index"]))
    children = children.sort_by([("files", "descending"), ("name", "ascending")])
    shown, rest = children[: _MOST_CHILDREN[level]], children[_MOST_CHILDREN[level] :]
    tree = []
    for group, index in zip(groups(shown), shown["index"], strict=True):
        if group.name:
            path, inner = _children(folders.filter(pc.equal(encoded.indices, index)), level + 1)
            tree.append(FolderSummary(replace(group, name=path), inner))
        else:
            tree.append(FolderSummary(replace(group, name=root), kind="files"))
    if len(rest):
        tree.append(FolderSummary(total(rest, f"{len(rest):,} more"), kind="rest"))
    return root, tree
