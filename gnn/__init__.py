"""DRA-GCN: export, training, evaluation and prediction."""

import os

# Torch reads this at its first allocation. Without huge pages, a large graph spends half its time in faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
