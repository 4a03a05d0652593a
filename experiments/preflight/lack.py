"""One thing that a run needs and does not have."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lack:
    topic: str
    problem: str
    remedy: str
    stops: bool = True  # false if the run can go on without it, or may yet find it
