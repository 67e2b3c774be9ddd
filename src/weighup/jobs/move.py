"""From the data folder to the cluster."""

from weighup.errors import BadInput, WeighupError
from weighup.jobs.context import Context
from weighup.schemas.move import MoveResult
from weighup.store.moving import copy_to_cluster
from weighup.store.stores import Cluster


def move(context: Context) -> MoveResult:
    if not isinstance(cluster := context.stores, Cluster):
        raise BadInput("cluster_needed")
    if not any((context.home / name).exists() for name in ("catalog.db", "state.db")):
        raise BadInput("cluster_needed.nothing", folder=str(context.home))
    with context.catalog() as catalog:
        catalog.open_index()  # so that a wrong address is found before the copy, and not after it
    copied = copy_to_cluster(context.home, cluster, context.progress)
    with context.catalog() as catalog, catalog.writing():
        catalog.catch_up(context.seconds, afresh=True)
        indexed, variants = catalog.index.size(), catalog.products.count_variants()
    if indexed != variants:
        raise WeighupError("copy_differs.index", indexed=indexed, variants=variants)
    return MoveResult(folder=str(context.home), tables=copied, indexed=indexed)
