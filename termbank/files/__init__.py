"""Files on their way to and from people's browsers."""
