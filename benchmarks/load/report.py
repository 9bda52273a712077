"""The results as Markdown tables."""

COLUMNS = {
    "peer": "Label Studio",
    "sqlite": "SQLite",
    "postgresql": "PostgreSQL",
    "sqlite-10x": "SQLite, 10 times the size",
    "postgresql-10x": "PostgreSQL, 10 times the size",
}
# A row's title, its part, the keys of its figure there, and the figure's format.
ROWS = [
    ("Bare load, s", "transfer", ("bare",), ".2f"),
    ("Import, s", "transfer", ("import", "seconds"), ".1f"),
    ("Export, s", "transfer", ("export", "seconds"), ".1f"),
    ("Import, peak MiB", "transfer", ("import", "MiB"), ".0f"),
    ("Export, peak MiB", "transfer", ("export", "MiB"), ".0f"),
    ("Next pair, p95 ms", "review", ("next", "p95"), ".1f"),
    ("Save, p95 ms", "review", ("save", "p95"), ".1f"),
    ("List of 30, p95 ms", "review", ("list", "p95"), ".1f"),
    ("Chinese search, p95 ms", "review", ("search", "p95"), ".1f"),
    ("8 reviewers, items a second", "review", ("crowd", "items_a_second"), ".1f"),
    ("8 reviewers, errors", "review", ("crowd", "errors"), "d"),
    ("8 reviewers, pairs handed out twice", "review", ("crowd", "handed_out_twice"), "d"),
    ("Save during an import and training, p95 ms", "busy", ("save", "p95"), ".0f"),
    ("Failed saves meanwhile", "busy", ("errors",), "d"),
]


def tables(results: dict[str, dict]) -> str:
    def figure(column: str, part: str, keys: tuple[str, ...]):
        value = results.get(f"{column}-{part}")
        for key in keys:
            value = (value or {}).get(key)
        return value

    lines = [f"| | {' | '.join(COLUMNS.values())} |", "|---" * (len(COLUMNS) + 1) + "|"]
    for title, part, keys, style in ROWS:
        cells, peer = [], figure("peer", part, keys)
        for column in COLUMNS:
            value = figure(column, part, keys)
            cells.append("" if value is None else format(value, style))
            if value and peer and style != "d" and column in ("sqlite", "postgresql"):
                cells[-1] += f" ({value / peer if 'items_a_second' in keys else peer / value:.1f}×)"
        lines.append(f"| {title} | {' | '.join(cells)} |")
    if during := {column: results[part] for column in COLUMNS if (part := f"{column}-jobs") in results}:
        lines += ["", f"| Job | {' | '.join(COLUMNS[column] for column in during)} |", "|---" * (len(during) + 1) + "|"]
        for kind in next(iter(during.values())):
            cells = ("{p95:.0f} ms of {count}".format(**s) if (s := each[kind]) else "" for each in during.values())
            lines.append(f"| {kind} | {' | '.join(cells)} |")
    for home, start in results.get("start", {}).items():
        lines.append(
            f"\nFirst page in a {home} home: {start['seconds']:.1f} s; idle web process {start['MiB']:.0f} MiB."
        )
    return "\n".join(lines)
