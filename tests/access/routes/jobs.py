from tests.access.rules import CURATOR, LOGGED_IN, NOBODY, page, rule

ROUTES = {
    "jobs": page(LOGGED_IN),
    **dict.fromkeys(["job", "job-card"], page(CURATOR)),
    **dict.fromkeys(["job-cancel", "job-retry"], rule(post=CURATOR)),
    "job-file": page(NOBODY),  # only the owner of a job that wrote one
    "api-job-file": rule("job", get=NOBODY),
    "api-job-list": rule(get=LOGGED_IN),
    "api-job-detail": rule("job", get=CURATOR),
    **dict.fromkeys(["api-job-cancel", "api-job-retry"], rule("job", post=CURATOR)),
}
