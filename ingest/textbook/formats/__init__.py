"""One module a kind of file. Each fills a `Manuscript`."""
