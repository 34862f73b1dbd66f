"""What the benchmark measures in Clocktower alone."""
