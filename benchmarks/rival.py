"""Presidio, as the benchmarks see it."""

import hashlib
import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_NOT_IDENTIFYING = {"DATE_TIME", "LOCATION", "NRP", "ORGANIZATION", "URL"}
_SENSITIVE = {"NRP", "MEDICAL_LICENSE", "UK_NHS"}  # the nearest that it has to Art. 9


@dataclass(frozen=True)
class Analysis:
    entities: list[tuple[str, int, int, float]]
    seconds: float

    @property
    def tier(self) -> str:
        kinds = {kind for kind, _, _, score in self.entities if score >= 0.5}
        if not kinds - _NOT_IDENTIFYING:
            return "non_personal"
        return "sensitive" if kinds & _SENSITIVE else "personal"

    def spans(self, names_only: bool) -> list[tuple[int, int]]:
        return [
            (start, end)
            for kind, start, end, score in self.entities
            if score >= 0.5 and (kind == "PERSON" if names_only else kind not in _NOT_IDENTIFYING)
        ]


def analyse(
    python: str, texts: Sequence[str], languages: Sequence[str], cache: Path | None = None
) -> list[Analysis]:
    rows = ({"text": text, "lang": lang} for text, lang in zip(texts, languages, strict=True))
    request = "".join(json.dumps(row) + "\n" for row in rows).encode()
    saved = cache / f"{hashlib.sha256(request).hexdigest()[:16]}.jsonl" if cache else None
    if saved and saved.exists():
        answer = saved.read_bytes()
    else:
        command = [python, str(Path(__file__).with_name("presidio_worker.py"))]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        answer = subprocess.check_output(command, input=request, env=environment)
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_bytes(answer)
    return [Analysis(**json.loads(line)) for line in answer.splitlines()]
