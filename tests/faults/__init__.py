"""Breaks jobs from outside, restarts them, and compares what they made with an unbroken run."""
