"""Jumps a pattern with lifelib, and prints the seconds and the population as JSON.

usage: lifelib_jump.py FILE EXPONENT MEGABYTES
Without arguments, it only has lifelib compile itself, and prints its version.
"""

import json
import sys
import time

import lifelib


def main(arguments: list[str]) -> None:
    session = lifelib.load_rules("b3s23")
    if not arguments:
        print(lifelib.__version__)
        return
    path, exponent, megabytes = arguments
    pattern = session.lifetree(memory=int(megabytes), n_layers=1).load(path)
    start = time.perf_counter()
    future = pattern.advance(1, exponent=int(exponent))
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "population": str(future.population)}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
