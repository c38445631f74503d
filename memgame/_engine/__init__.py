"""Speed, and no rule of any game: compiling, threads, batches, random streams and alias tables.

The rules come in as plain functions. Small work runs them on NumPy arrays, and large work compiles them with Numba
where that is installed. Both ways do the same arithmetic, so they give the same results to the last bit.
"""
