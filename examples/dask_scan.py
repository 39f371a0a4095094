"""Scans a dataset on a Dask cluster, one shard for each task.

    python dask_scan.py /data/images /data/facts --shards 16 --scheduler tcp://head:8786
    batchlens audit --facts /data/facts/*.facts

Every machine needs batchlens, and must see both folders at the same paths.
Without --scheduler, a cluster is started on this machine's loopback address.
"""

import argparse
import subprocess
from pathlib import Path

from distributed import Client


def scan_shard(index: int, count: int, command: str, data: Path, out: Path) -> Path:
    facts = out / f"{index}-of-{count}.facts"
    # Dask runs a task on each core, so each scan takes one.
    options = ["--shard", f"{index}/{count}", "--workers", "1", "--out", str(facts)]
    subprocess.run([command, "scan", str(data), *options], check=True)
    return facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--shards", type=int, default=8)
    parser.add_argument("--scheduler")
    parser.add_argument("--command", default="batchlens")
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    shared = {
        "count": args.shards,
        "command": args.command,
        "data": args.data.absolute(),
        "out": args.out.absolute(),
    }
    client = Client(args.scheduler) if args.scheduler else Client(host="127.0.0.1", dashboard_address=None)
    with client:
        # A scan writes its file atomically, so running it again is safe.
        for facts in client.gather(client.map(scan_shard, range(args.shards), retries=1, **shared)):
            print(facts)


if __name__ == "__main__":
    main()
