"""Background work. A job is a row with a lease; workers and waiting commands run it."""
