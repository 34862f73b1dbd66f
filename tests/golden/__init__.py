"""What each release played and offered, and the code that records and compares it."""
