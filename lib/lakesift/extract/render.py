"""Blocks as lines for people to read."""

from lakesift.extract.records import Block, TextBlock


def render(block: Block) -> str:
    """One line for each line or row of the block, each ending in "\\n".

    A row reads `name: value | name: value`, without its empty cells.
    """
    if isinstance(block, TextBlock):
        return block.text if block.text.endswith("\n") else block.text + "\n"
    labels = [f"{name}: " if name else "" for name in block.names]
    rows = zip(*(column.to_pylist() for column in block.columns), strict=True)
    lines = (
        " | ".join(label + cell for label, cell in zip(labels, row, strict=True) if cell)
        for row in rows
    )
    return "".join(line.replace("\n", " / ") + "\n" for line in lines)
