"""JSON lines to measure speed on. The same count gives the same text, and no line occurs twice."""

import json
import random
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

Record = dict[str, Any]

_PEOPLE = ("anna.lindner", "deniz.falk", "greta.mohr", "hugo.steinbach", "mia.waldner")
_THINGS = ("order", "invoice", "cart", "shipment", "coupon", "review", "payment", "refund")
_BROWSERS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0",
    "Mozilla/5.0 (X11; Linux x86_64; rv:{0}.0) Gecko/20100101 Firefox/{0}.0",
    "ShopApp/4.{} (iPhone; iOS 17.4; Scale/3.00)",
)


def application_logs(count: int = 20_000) -> str:
    """Flat records of one shape, each with a message."""
    return _lines(_log_record, count, separators=(",", ":"))


def analytics_events(count: int = 8_000) -> str:
    """Nested records with optional keys and lists."""
    return _lines(_event, count, separators=(",", ":"))


def mixed_records(count: int = 20_000) -> str:
    """Records whose keys, order of keys and types vary from line to line."""
    return _lines(_mixed_record, count)


def _lines(make: Callable[[random.Random, str], Record], count: int, **layout: Any) -> str:
    rng, time, lines = random.Random(0), datetime(2025, 3, 4), []
    for _ in range(count):
        time += timedelta(milliseconds=rng.randint(1, 400))
        record = make(rng, time.isoformat(timespec="milliseconds") + "Z")
        lines.append(json.dumps(record, **layout) + "\n")
    return "".join(lines)


def _log_record(rng: random.Random, time: str) -> Record:
    return {
        "time": time,
        "level": rng.choices(["INFO", "DEBUG", "WARN", "ERROR"], [70, 20, 8, 2])[0],
        "logger": f"shop.{rng.choice(_THINGS)}.service",
        "host": f"web-{rng.randrange(12):02}",
        "trace_id": f"{rng.getrandbits(128):032x}",
        "duration_ms": round(rng.expovariate(0.02), 1),
        "message": _message(rng),
    }


def _message(rng: random.Random) -> str:
    if rng.random() < 0.02:
        return f"password reset requested by {_email(rng)}"
    thing, number = rng.choice(_THINGS), rng.randrange(10**6)
    return rng.choice(
        [
            f"GET /api/{thing}s/{number} answered with 200",
            f"cache miss for key {rng.getrandbits(48):012x}, loading from store",
            f'{thing} {number} moved to state "done" after {rng.randrange(5)} retries',
            f"connection from 10.2.{rng.randrange(255)}.{rng.randrange(255)} closed",
        ]
    )


def _event(rng: random.Random, time: str) -> Record:
    thing = rng.choice(_THINGS)
    context: Record = {
        "ip": ".".join(str(rng.randint(11, 99)) for _ in range(4)),
        "userAgent": rng.choice(_BROWSERS).format(rng.randint(110, 130)),
        "locale": rng.choice(["de-DE", "en-GB", "fr-FR"]),
        "page": {"path": f"/{thing}s/{rng.randrange(10**5)}", "title": f"Your {thing}"},
    }
    if rng.random() < 0.3:
        context["campaign"] = {"source": rng.choice(["news", "ads"]), "medium": "banner"}
    if rng.random() < 0.5:
        context["screen"] = {"width": rng.choice([390, 1280, 1920]), "density": 2.0}
    if rng.random() < 0.05:
        context["traits"] = {"email": _email(rng), "plan": rng.choice(["free", "plus"])}
    properties: Record = {"experiments": rng.sample(["a1", "b2", "c3", "d4"], rng.randrange(3))}
    if rng.random() < 0.4:
        properties["products"] = [
            {
                "sku": f"SKU-{rng.randrange(10**5):05}",
                "price": round(rng.uniform(1, 900), 2),
                "quantity": rng.randint(1, 5),
            }
            for _ in range(rng.randint(1, 4))
        ]
    return {
        "messageId": _uuid(rng),
        "timestamp": time,
        "event": f"{thing}_{rng.choice(['viewed', 'opened', 'completed'])}",
        "anonymousId": _uuid(rng),
        "userId": f"u{rng.randrange(10**5)}" if rng.random() < 0.6 else None,
        "context": context,
        "properties": properties,
    }


def _mixed_record(rng: random.Random, time: str) -> Record:
    thing, number = rng.choice(_THINGS), rng.randrange(10**7)
    optional = {
        "id": rng.choice([number, str(number), _uuid(rng)]),
        "status": rng.choice([200, 404, "ok", True, None]),
        "msg": _message(rng),
        "error": rng.choice(["timeout", {"code": rng.randrange(99), "retry": False}]),
        "tags": rng.choice([thing, rng.sample(_THINGS, 2), []]),
        "labels": [{"key": "region", "value": rng.choice(["eu-west", "eu-north"])}],
        "body": json.dumps({thing: number, "paid": rng.random() < 0.5}),
        f"{thing}_total": rng.choice([number / 100, f"{number / 100} EUR"]),
        thing: {"ref": f"{rng.getrandbits(40):010x}", "version": rng.randrange(9)},
    }
    return {"ts": time, "kind": thing, **dict(rng.sample([*optional.items()], rng.randint(2, 6)))}


def _email(rng: random.Random) -> str:
    return f"{rng.choice(_PEOPLE)}{rng.randrange(999)}@web.de"


def _uuid(rng: random.Random) -> str:
    return str(uuid.UUID(int=rng.getrandbits(128), version=4))
