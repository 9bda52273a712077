"""The check of a translation against its glossary.

`surveying` finds each term's places, `naming` says what stands there when no listed term does, and `weighing` puts
what matters first. Those three touch no table, and only a job imports them.
"""
