"""A seat in words: its choices, the prompts that list them, and the replies that pick one."""
