import os

# Ray probes outside addresses as it starts, and many of its calls would start it unasked.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
