"""Mixed tables: the agent in each seat is drawn by itself, so nobody picks its teammates."""
