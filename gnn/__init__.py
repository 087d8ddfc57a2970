"""DRA-GCN: export, training, evaluation and prediction."""
