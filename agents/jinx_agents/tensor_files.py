"""Arrays in one safetensors file, with a stamped and checksummed description in its metadata."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from jinx_envs.engine.files import check_stamp, stamp

_KEY = "jinx"  # a single key, since safetensors writes several in no fixed order

Tensors = dict[str, NDArray[Any]]


def encode(kind: str, version: int, about: Mapping[str, Any], tensors: Tensors) -> bytes:
    tensors = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    stamped = stamp(kind, version, about)
    stamped["checksum"] = checksum(stamped, tensors)
    return safetensors.numpy.save(tensors, metadata={_KEY: json.dumps(stamped)})


def decode(
    data: bytes, kind: str, newest: int, keys: Mapping[str, Any]
) -> tuple[dict[str, Any], Tensors]:
    """The description, which must hold `keys` with values of their types, and the arrays."""
    about, tensors = unpack(data)
    check_stamp(about, kind, newest)
    if about.pop("checksum", None) != checksum(about, tensors):
        raise ValueError("the file is damaged: its contents do not match its checksum")
    for key, value_type in keys.items():
        if key not in about or not isinstance(about[key], value_type):
            raise ValueError(f"its {key!r} is missing or of the wrong type")
    return about, tensors


def checksum(about: Mapping[str, Any], tensors: Tensors) -> str:
    digest = hashlib.sha256(json.dumps(about, sort_keys=True).encode())
    for name, array in sorted(tensors.items()):
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return f"sha256:{digest.hexdigest()}"


def unpack(data: bytes) -> tuple[Any, Tensors]:
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("the file is a Git LFS pointer; run `git lfs pull`")
    if data.startswith(b"PK\x03\x04"):
        raise ValueError("the file is a zip archive; Jinx reads only safetensors, never pickles")
    try:
        tensors = safetensors.numpy.load(data)
        # The library offers metadata only from a path, and the file could change between reads.
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        return json.loads((header.get("__metadata__") or {}).get(_KEY, "null")), tensors
    except (SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"the file is damaged, or is not safetensors ({error})") from error
