"""Decisions a second beside other libraries, memory over a long run, and start-up time."""

from jinx_benchmarks.speed.comparison import measure_against
from jinx_benchmarks.speed.convergence import measure_convergence
from jinx_benchmarks.speed.memory import measure_memory
from jinx_benchmarks.speed.networks import measure_networks
from jinx_benchmarks.speed.scaling import measure_scaling
from jinx_benchmarks.speed.startup import measure_startup
from jinx_benchmarks.speed.throughput import measure_throughput
from jinx_benchmarks.speed.training import measure_training

__all__ = [
    "measure_against",
    "measure_convergence",
    "measure_memory",
    "measure_networks",
    "measure_scaling",
    "measure_startup",
    "measure_throughput",
    "measure_training",
]
