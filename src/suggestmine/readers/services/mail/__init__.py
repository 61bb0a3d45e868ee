"""Mail archives: their mails, what each one says, who sent it and which thread it is in."""
