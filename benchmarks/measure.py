"Timing, and the line that reports a figure against its target."
import statistics, subprocess, sys, time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    "One measured value, with the bound that it should meet, if it has one."
    what: str
    value: float
    detail: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        if self.at_most is not None: target = f'at most {self.at_most:g}: {"met" if self.value <= self.at_most else "MISSED"}'
        elif self.at_least is not None: target = f'at least {self.at_least:g}: {"met" if self.value >= self.at_least else "MISSED"}'
        else: target = 'no target'
        return f'{self.what}: {self.value:,.3f} ({target})\n    {self.detail}'


def median_seconds(*jobs: Callable[[], object], rounds: int, warm_up: bool = True) -> list[float]:
    "The median time of each job. They take turns, in alternating order, so that a noisy machine hurts all alike."
    for job in jobs if warm_up else (): job()
    times: list[list[float]] = [[] for _ in jobs]
    for round_ in range(rounds):
        for i in sorted(range(len(jobs)), reverse=bool(round_ % 2)):
            start = time.perf_counter()
            jobs[i]()
            times[i].append(time.perf_counter() - start)
    return [statistics.median(job_times) for job_times in times]


def run_python(code: str, *args: object) -> str:
    "Standard output of `code` in a fresh interpreter."
    return subprocess.run([sys.executable, '-c', code, *map(str, args)], stdout=subprocess.PIPE, text=True, check=True).stdout
