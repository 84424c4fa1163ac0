"""What a pattern becomes. Read the modules in this order.

    verdict.py   `fate` and `Fate`: the answer, and its sentence
    search.py    runs the pattern, and decides when to attempt a proof and when to give up
    trends.py    the hints that the search takes from the population
    proof.py     proves that a pattern has settled
    onset.py     then finds the generation at which it did

The proof's first step is in clusters.py and batch.py, and its second in cycles.py, one folder up.
`Search.finish_attempt` takes the third, and is the only place where ash is declared settled. The
rest of the search can make that answer come later, or be "unknown", but it can't make it wrong.
"Growing" is never proved. It is a law that has passed the test in laws/lasting.py, or else a
judgment from the populations of a pattern that has nothing of its own left to run into.
"""
