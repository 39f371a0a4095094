"""The dry run stops before the loop, so the line at which the loop raises is not recorded."""

import runpy

runpy.run_path("train.py", run_name="__main__")
