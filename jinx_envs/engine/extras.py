"""Names the extra that brings a missing library."""

_EXTRAS = {
    "train": (
        "torch",
        "stable_baselines3",
        "sb3_contrib",
        "tensorboard",
        "matplotlib",
    ),
    "tournament": ("choix",),
    "ray": ("ray",),
    "validate": ("sklearn",),
    "llm": ("openai",),
    "rllib": ("tree", "lz4", "ormsgpack", "pyarrow", "tensorboardX"),
    "torchrl": ("torchrl", "tensordict"),
    "tianshou": ("tianshou",),
    "minari": ("minari", "h5py"),
    "openspiel": ("pyspiel", "open_spiel"),
    "web": ("fastapi", "uvicorn", "starlette"),
    "peers": ("pgx", "jax", "pygame"),
}


def install_line(extra: str) -> str:
    return f'pip install ".[{extra}]"'


def explain_missing(error: ModuleNotFoundError) -> str:
    module = (error.name or "").partition(".")[0]
    for extra, modules in _EXTRAS.items():
        if module in modules:
            return f"this needs {module}; in your clone of Jinx, run: {install_line(extra)}"
    return str(error)
