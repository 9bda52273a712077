from tests.access.rules import CURATOR, SUPERUSER, page, rule

ROUTES = {
    **dict.fromkeys(["models", "model-jobs", "model-download"], page(SUPERUSER)),
    **dict.fromkeys(["model-retrain", "model-upload", "model-activate", "model-prune"], rule(post=SUPERUSER)),
    **dict.fromkeys(["downloads", "downloads-pack"], rule(get=SUPERUSER)),
    **dict.fromkeys(["downloads-start", "downloads-unpack"], rule(post=SUPERUSER)),
    "api-preannotate": rule(post=CURATOR),
    "api-model-list": rule(get=SUPERUSER, post=SUPERUSER),
    "api-model-detail": rule("version", get=SUPERUSER),
    "api-model-activate": rule("version", post=SUPERUSER),
}
