import random

import pytest

from lakesift import Settings, UsageError
from lakesift.settings.running import RunSettings
from lakesift.spark.planning.schedule import BatchScheduler, Need, Packet, Turn


def batches(packets, slots=2, seconds_per_cost=1.0, **settings):
    schedule = BatchScheduler(packets, RunSettings(**settings))
    while schedule:
        batch = schedule.next_batch(slots)
        schedule.learn(batch, seconds_per_cost * sum(packet.cost for packet in batch))
        yield batch


def test_each_packet_runs_once_the_new_and_the_dear_first():
    rng = random.Random(5)
    packets = [
        Packet(str(n), rng.choice(list(Need)), rng.randint(1, 50), 0, rng.expovariate(0.1))
        for n in range(500)
    ]
    handed = list(batches(packets, batch_seconds=60, batch_files=200))
    order = [packet for batch in handed for packet in batch]
    assert order == sorted(packets, key=lambda packet: (packet.need, -packet.cost))
    assert all(sum(packet.files for packet in batch) <= 200 for batch in handed)


@pytest.mark.parametrize(("max_time", "sizes"), [(None, [4]), (60, [2, 2])])
def test_against_the_clock_no_second_file_is_begun_while_a_first_one_waits(max_time, sizes):
    packets = [Packet(turn.name, Need.NEW, 1, 0, 1.0 + turn, turn) for turn in reversed(Turn)]
    handed = list(batches(packets, max_time=max_time))
    assert [packet.turn for batch in handed for packet in batch] == list(Turn)
    assert list(map(len, handed)) == sizes


@pytest.mark.parametrize("seconds_per_cost", [0.1, 1, 10])
def test_batches_settle_at_the_time_asked_for(seconds_per_cost):
    packets = [Packet(str(n), Need.NEW, 1, 0, 1.0) for n in range(20_000)]
    fourth = list(batches(packets, 2, seconds_per_cost, batch_seconds=100))[3]
    assert len(fourth) * seconds_per_cost / 2 == pytest.approx(100, rel=0.1)


def test_one_huge_file_does_not_idle_the_other_slots():
    packets = [Packet(str(n), Need.NEW, 1, 0, 1000.0 if n == 0 else 1.0) for n in range(4000)]
    assert len(next(batches(packets, slots=4, batch_seconds=10))) == 3001


@pytest.mark.parametrize(
    ("given", "seconds"), [("90", 90), (1.5, 1.5), ("45m", 2700), ("1H 30m", 5400), ("2d", 172800)]
)
def test_durations(given, seconds):
    assert RunSettings(max_time=given).max_time == seconds


@pytest.mark.parametrize("given", ["soon", "", "-5m", "0", "5 ms", "1.2.3", "inf"])
def test_what_is_no_duration_is_refused(given):
    with pytest.raises(UsageError, match=r"run\.max_time"):
        Settings(run={"max_time": given})


@pytest.mark.parametrize(("max_time", "order"), [(None, "cd a b"), (60, "a b cd")])
def test_spread_files_have_batches_of_their_own_after_the_others(max_time, order):
    spread = [Packet(n, Need.NEW, 1, 0, c, Turn.LATER, True) for n, c in (("b", 900), ("a", 50))]
    others = [Packet(name, Need.CHANGED, 1, 0, 1.0) for name in "cd"]
    handed = batches([*spread, *others], max_time=max_time)
    assert " ".join("".join(packet.name for packet in batch) for batch in handed) == order
