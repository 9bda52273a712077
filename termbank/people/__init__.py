"""Who may do what: accounts, roles, tokens and the audit log."""
