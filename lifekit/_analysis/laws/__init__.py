"""Laws of growth: law.py holds one, fitting.py finds it, and lasting.py tests it far ahead."""
