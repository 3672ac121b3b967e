"""The two engines on the same documents: python -m benchmarks.engines.

Needs the `spark-nlp` extra and Faker. Start-up is left out by subtracting a scan of one document.
"""

import tempfile
from pathlib import Path

import pyarrow as pa
from benchmarks.accuracy.common import CORPUS, print_table
from benchmarks.scale import measure
from deltalake import DeltaTable

from lakesift.training.recipe.corpus import read_documents


def write_lake(folder: Path, texts: list[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


def tiers_of(results: Path) -> dict[str, str]:
    table = pa.table(DeltaTable(results / "documents").scan(["path", "tier"]))
    return dict(zip(table["path"].to_pylist(), table["tier"].to_pylist(), strict=True))


def main() -> None:
    texts = [document.text for document in read_documents(CORPUS / "documents")]
    rows, tiers = [], []
    with tempfile.TemporaryDirectory() as scratch:
        lakes = [write_lake(Path(scratch, str(len(some))), some) for some in (texts[:1], texts)]
        for engine in ("onnx", "spark-nlp"):
            options = ("--engine", engine, "--master", "local[2]")
            one, whole = (
                measure(engine, 2, "scan", lake, "--out", f"{lake}-{engine}", *options)
                for lake in lakes
            )
            tiers.append(tiers_of(Path(f"{lakes[1]}-{engine}")))
            rate = (len(texts) - 1) / (whole.cpu - one.cpu)
            rows.append([f"`{engine}`", f"{one.cpu:.0f}", f"{rate:.1f}"])
    print_table("Engines", ["Engine", "Start-up, CPU-s", "Documents a CPU-second"], rows)
    same = sum(tier == tiers[1][path] for path, tier in tiers[0].items())
    print(f"\nThe same tier for {same} of {len(texts)} documents.")


if __name__ == "__main__":
    main()
