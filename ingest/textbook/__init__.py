"""Dance books as passages, moves and relations. `feed.py` joins the parts."""
