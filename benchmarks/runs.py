"""Time frames, rows and small jobs beside another checkout of lifekit, with warm kernels.

python benchmarks/runs.py OTHER_CHECKOUT
"""

from beside import Jobs, compare


def jobs() -> Jobs:
    import lifekit as lk

    lk.soup(1024, seed=0).evolve(9000)  # This loads the compiled engines, in any release.
    gun = lk.pattern("gosper-glider-gun")
    acorn = lk.pattern("acorn")
    glider = lk.pattern("glider")
    lidka = lk.pattern("lidka")
    soup = lk.soup(512, seed=1)
    small = lk.soup(32, seed=1)
    settling = lk.soup(400, density=0.37, seed=1)
    stream = gun.evolve(10**6)
    ring = lk.soup(33, 1, seed=1, rule="B2358/S02368:T33,1")
    pulsar = lk.pattern("pulsar").with_rule("B3/S23:T1009,1000")

    def populations(p: lk.Pattern, last: int) -> list[int]:
        return [later.population for later in lk.run(p, last)]

    def sampled(p: lk.Pattern, stride: int) -> object:
        return lk.history(p, range(0, 300 * stride, stride))

    return {
        "`run`, 200 populations of a 512² soup": lambda: populations(soup, 200),
        "`history` of the gun, 30,000 rows": lambda: lk.history(gun, 30_000),
        "`history` of the acorn, 10^5 rows": lambda: lk.history(acorn, 10**5),
        "300 rows of the gun, 10^6 apart": lambda: sampled(gun, 10**6),
        "300 rows of the gun, 10^27 apart": lambda: sampled(gun, 10**27),
        "300 rows of the acorn, 10^6 apart": lambda: sampled(acorn, 10**6),
        "300 rows of Max, 10^4 apart": lambda: sampled(lk.pattern("max"), 10**4),
        "The pulsar on T1009,1000 to 10^6": lambda: pulsar.evolve(10**6),
        "A soup on T33,1 to 10^30": lambda: ring.evolve(10**30),
        "Soup 400² of density 0.37 to 8,000": lambda: settling.evolve(8000).population,
        "Lidka to 29,055": lambda: lidka.evolve(29_055).population,
        "The gun to 10^30": lambda: gun.evolve(10**30).population,
        "One step of the gun at 10^6, 20 times": lambda: [stream.evolve() for _ in range(20)],
        "A 32² soup to 100, 100 times": lambda: [small.evolve(100) for _ in range(100)],
        "One step of a glider, 1,000 times": lambda: [glider.evolve() for _ in range(1000)],
    }


if __name__ == "__main__":
    compare(jobs, __doc__)
