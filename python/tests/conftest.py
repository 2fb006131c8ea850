"""`on` runs a test for each framework and device that is here, or for those in LANEWORK_TEST_FRAMEWORKS."""

import importlib.util
import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("JAX_ENABLE_X64", "1")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
settings.register_profile(
    "lanework",
    max_examples=30 // int(os.environ.get("LANEWORK_TEST_STRIDE", "1")),
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("lanework")


class Place:
    def __init__(self, name):
        self.name = name
        self.framework, _, self.device = name.partition(":")
        self.module = importlib.import_module(self.framework)

    def put(self, array):
        if self.framework == "torch":
            return self.module.from_numpy(np.array(array, order="C")).to(self.device, copy=True)
        if self.framework == "jax":
            return self.module.device_put(np.array(array), self.module.devices(self.device)[0])
        return self.module.array(array, order="C")

    def get(self, array):
        """Also checks that the array is of this kind, and lies here."""
        like = self.put(np.zeros(1))
        assert isinstance(array, type(like)) or (self.framework == "numpy" and isinstance(array, np.generic))
        assert array.device == like.device
        return (
            array.get() if self.framework == "cupy" else np.asarray(array.cpu() if self.framework == "torch" else array)
        )

    def expect(self, got, wanted):
        np.testing.assert_array_equal(self.get(got), wanted, strict=True)


def names():
    if given := os.environ.get("LANEWORK_TEST_FRAMEWORKS"):
        return given.split()
    gpus = ["cupy:cuda", "torch:cuda", "jax:cuda"] if os.path.exists("/dev/nvidiactl") else []
    return [
        name for name in ["numpy:cpu", "torch:cpu", "jax:cpu", *gpus] if importlib.util.find_spec(name.split(":")[0])
    ]


def places(name, wanted):
    """A fixture for the places that `wanted` picks."""
    chosen = [name for name in names() if wanted(name)]
    return pytest.fixture(name=name, params=chosen, scope="session")(lambda request: Place(request.param))


_all = places("on", lambda name: True)
_mutable = places("mutable", lambda name: not name.startswith("jax"))
_torch = places("on_torch", lambda name: name.startswith("torch"))
_jax = places("on_jax", lambda name: name.startswith("jax"))
_gpu = places("on_gpu", lambda name: not name.endswith("cpu"))
_streams = places("on_streams", lambda name: not name.endswith("cpu") and not name.startswith("jax"))
