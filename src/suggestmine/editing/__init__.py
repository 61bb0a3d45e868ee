"""Take corrections while a program keeps running: what the served page and an assistant share."""
