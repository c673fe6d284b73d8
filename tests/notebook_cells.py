"""What a notebook's own process runs. It is here so that the process can import it."""

import os


def run_cells(notebook, log):
    from nbdev.test import nbdev_test

    with open(log, "wb") as file:
        for stream in (1, 2):  # stdout and stderr
            os.dup2(file.fileno(), stream)
    nbdev_test(notebook, n_workers=0)
