"""The released command for `jinx_benchmarks.experiments.equilibrium_figure`."""

from jinx_benchmarks.experiments.equilibrium_figure import main

if __name__ == "__main__":
    main()
