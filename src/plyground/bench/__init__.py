"""Benchmarks: a node signature, our speeds, and peers' speeds in the same run."""
