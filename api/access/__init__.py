"""Who may call, how often, and with how large a request."""
