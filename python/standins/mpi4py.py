"""A world of one process."""

from _inert import first_argument, ignore
from _submodules import submodule
from batchlens import bridge
from batchlens.modelled import PartlyModelled


class Intracomm(PartlyModelled):
    rank, size = 0, 1
    bcast = allreduce = first_argument
    Barrier = barrier = ignore

    def Get_rank(self) -> int:
        return self.rank

    def Get_size(self) -> int:
        return self.size


bridge.assume("MPI runs as one process.")
submodule("mpi4py.MPI", COMM_WORLD=Intracomm())
