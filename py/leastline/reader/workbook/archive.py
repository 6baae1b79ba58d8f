"""Incremental parsing of the XML parts of a zipped workbook."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from io import BytesIO
from itertools import chain
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from zipfile import ZipFile

from leastline.core.limits import LimitExceededError

from .row_folding import RowSyntax, fold_rows

_CHUNK_BYTES = 262_144
# In one row, or one list of styles. The widest row that a spreadsheet can have needs a tenth of this.
_MAX_ELEMENTS = 1_000_000
_MAX_DEPTH = 100


@lru_cache(maxsize=256)
def strip_namespace(tag: str) -> str:
    """Return the local name of `tag`. Namespaces differ between transitional and strict xlsx."""
    return tag.rpartition("}")[2]


def normalize_part_name(name: str) -> str:
    """Return `name` in lowercase and with slashes. Some programs write part names with backslashes."""
    return name.lower().replace("\\", "/")


def _check_tree_size(root: Element) -> None:
    """Raise LimitExceededError if the tree under `root` has too many elements or levels."""
    elements, level = list(root.iter()), [root]
    for _ in range(_MAX_DEPTH):
        level = list(filter(len, chain.from_iterable(level)))
    if level or len(elements) > _MAX_ELEMENTS:
        # Deallocating a deep tree recurses, and a stack overflow terminates Python in a browser.
        for element in elements:
            element.clear()
        limit = (
            f"{_MAX_DEPTH} levels of nesting" if level else f"{_MAX_ELEMENTS:,} elements in one row or list"
        )
        raise LimitExceededError(f"The workbook's XML exceeds the limit of {limit}.")


def _detach_parsed(parent: Element, is_closed: bool, container_tags: Collection[str]) -> list[Element]:
    """Remove and return the completely parsed children of `parent`, with containers flattened.

    Unless `parent` is closed, its last child may be incomplete, and stays.
    """
    elements = []
    open_child = None if is_closed or not len(parent) else parent[-1]
    for child in parent:
        if strip_namespace(child.tag) in container_tags:
            elements += [child, *_detach_parsed(child, child is not open_child, container_tags)]
        elif child is not open_child:
            elements.append(child)
    parent[:] = [] if open_child is None else [open_child]
    return elements


class Archive(ZipFile):
    def __init__(self, data: bytes) -> None:
        super().__init__(BytesIO(data))
        self.parts = {normalize_part_name(entry.filename): entry for entry in self.infolist()}

    def iter_batches(
        self, part_name: str, *container_tags: str, row_syntax: RowSyntax | None = None
    ) -> Iterator[tuple[list[Element], float]]:
        """Yield the elements of a part in batches, each with the fraction of the part that has been read.

        An element in `container_tags` precedes its children, and recurs in each batch until it is closed.
        Any other element is yielded once and whole. With `row_syntax`, repeated rows are folded.
        """
        builder = TreeBuilder()
        root, parser = builder.start("root", {}), XMLParser(target=builder)
        with self.open(self.parts[part_name]) as part:
            while chunk := part.read(_CHUNK_BYTES):
                if b"<!ENTITY" in chunk:
                    raise ParseError("Entity declarations are not allowed: they can expand without limit.")
                try:
                    parser.feed(fold_rows(chunk, row_syntax) if row_syntax else chunk)
                    parser.flush()  # the parser must not defer input until after the check
                finally:
                    _check_tree_size(root)
                elements = _detach_parsed(root, False, container_tags)
                yield elements, part.tell() / self.parts[part_name].file_size
        parser.close()
        yield _detach_parsed(root, True, container_tags), 1.0

    def iter_elements(self, part_name: str, *container_tags: str) -> Iterator[Element]:
        return (element for batch, _ in self.iter_batches(part_name, *container_tags) for element in batch)
