"""Games as Minari datasets: an episode for each seat, from that seat's own view."""

from jinx_benchmarks.offline.episodes import Source
from jinx_benchmarks.offline.recording import record_agents
from jinx_benchmarks.offline.storage import write_dataset

__all__ = ["Source", "record_agents", "write_dataset"]
