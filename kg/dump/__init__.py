"""Every node and link, whoever made it, as lines of JSON that either database can load."""
