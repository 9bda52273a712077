"""Load benchmarks and the fault drill. docs/performance.md describes them."""
