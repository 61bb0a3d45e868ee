"""Save feedback from a service as files that the readers take. Only `fetch` comes here."""
