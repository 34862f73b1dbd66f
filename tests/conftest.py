import os

import pytest
from needs import need

# Ray probes outside addresses as it starts, and many of its calls would start it unasked.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"

if os.environ.get("CI") == "true":
    pytest.importorskip = need  # so that no test can skip for a library that CI forgot
