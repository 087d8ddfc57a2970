"""YouTube videos, from the Data API or from files, linked to the moves that they teach."""
