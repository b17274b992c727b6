"""Resolves names to definitions, from the facts of a program's files. Start at `resolver`.

`program` holds the files, and `values` what an expression may stand for. `evaluator` works that
out with the help of `names`, `calls`, `arguments` and `classes`. `edges` collects the results.
"""
