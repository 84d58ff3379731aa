"""Advice in words: its `steps`, the `advice` that they add up to, the `trials` that value many
candidates at once, and the `search` among those."""

from .advice import Advice, Following

__all__ = ["Advice", "Following"]
