"""Spreads a campaign's shards over a Dask cluster, and merges them into one database.

Every worker needs the same version of Rutile, but no shared disk. Shards merge as they arrive, and
merging one twice changes nothing. It needs `pip install distributed`.

    python campaign_on_dask.py results.db --runs 10000 --scheduler tcp://HOST:8786
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster, as_completed

import rutile


def measure(target: str, params: list[str], runs: int, shard: tuple[int, int]) -> bytes:
    """Does one shard on a worker, and gives its database."""
    with TemporaryDirectory() as folder:
        database = Path(folder, "shard.db")
        # Dask already gives each core a task.
        rutile.Target(target).bench(params, runs=runs, shard=shard, db=database, jobs=1)
        return database.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("database", type=Path)
    parser.add_argument("--target", default="otbn")
    parser.add_argument("--params", nargs="*", default=[])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--shards", type=int, default=16)
    parser.add_argument("--scheduler", help="its address; by default, two workers start here")
    args = parser.parse_args()

    count = min(args.shards, args.runs)
    shards = [(index, count) for index in range(count)]
    cluster = args.scheduler or LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client, TemporaryDirectory() as folder:
        tasks = [client.submit(measure, args.target, args.params, args.runs, it) for it in shards]
        arrived = Path(folder, "shard.db")
        for task in as_completed(tasks):
            arrived.write_bytes(task.result())
            rutile.merge(arrived, out=args.database)
    if isinstance(cluster, LocalCluster):
        cluster.close()
    print(rutile.report(args.database, format="markdown", brief=True))


if __name__ == "__main__":
    main()
