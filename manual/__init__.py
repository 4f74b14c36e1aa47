"""The steps that this project adds to nbdev's site builder. They are no part of the installed package.

`doc_procs` in `pyproject.toml` names them, and the Makefile puts this folder's parent on the path.
"""
