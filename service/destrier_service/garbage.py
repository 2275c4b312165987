"""The garbage collector's setting. What is imported lives for good, and commands leave few cycles behind."""

import gc


def collect_seldom() -> None:
    """And never through what is in memory by now."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
