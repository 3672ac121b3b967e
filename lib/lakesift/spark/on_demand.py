"""Spark for one run. Its start takes longer than all of a small run, so that does without."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from joblib import cpu_count
from pyspark.sql import SparkSession

from lakesift.spark.local_workers import LocalWorkers
from lakesift.spark.workers import Workers

# In the schedule's guessed core-seconds.
MOST_LOCAL_COST = 120.0
_COST_FOR_A_PROCESS = 4.0  # which has to load the models first


class SparkOnDemand:
    """Call it for the session. `is_optional` says that the user has asked nothing of Spark."""

    def __init__(
        self,
        session: AbstractContextManager[SparkSession],
        is_optional: bool,
        before_start: Callable[[], None],
    ) -> None:
        self._session, self._is_optional, self._before_start = session, is_optional, before_start
        self._started: SparkSession | None = None
        self.stack = ExitStack()

    def __call__(self) -> SparkSession:
        if self._started is None:
            self._before_start()
            self._started = self.stack.enter_context(self._session)
        return self._started

    @property
    def is_started(self) -> bool:
        return self._started is not None

    @property
    def is_spared(self) -> bool:
        """Whether the next step should try to do without it."""
        return self._is_optional and self._started is None

    def workers_for(self, cost: float) -> AbstractContextManager[Workers]:
        if self.is_spared and cost <= MOST_LOCAL_COST:
            return LocalWorkers(cpu_count(), at_first=max(1, round(cost / _COST_FOR_A_PROCESS)))
        return nullcontext(self())
