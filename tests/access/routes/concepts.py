from tests.access.rules import CURATOR, EDITOR, LOGGED_IN, REVIEWER, SUPERUSER, page, rule

ROUTES = {
    **dict.fromkeys(["termbase", "concept", "concept-options"], page(LOGGED_IN)),
    "starter": rule(get=LOGGED_IN, post=SUPERUSER),
    "concept-history": rule(get=LOGGED_IN, post=EDITOR, data={"change": "{change_id}"}),
    **dict.fromkeys(["concept-new", "concept-edit", "concept-merge", "concept-split"], page(EDITOR)),
    **dict.fromkeys(["concepts-act", "concept-state"], rule(post=EDITOR, data={"state": "obsolete"})),
    "concept-cite": rule(post=CURATOR, data={"pair": "{pair_id}"}),
    "concept-comment": rule(post=REVIEWER | EDITOR, data={"text": "Agreed."}),
    **dict.fromkeys(["concept-accept-draft", "api-concept-definitions"], rule(post=EDITOR)),
    "define": page(CURATOR),
    "api-define-queue": rule(get=CURATOR),
    "api-concept-list": rule(get=LOGGED_IN, post=EDITOR),
    "api-concept-detail": rule("concept", get=LOGGED_IN, put=EDITOR, delete=EDITOR),
    "api-concept-deletion": rule("concept", get=EDITOR),
}
