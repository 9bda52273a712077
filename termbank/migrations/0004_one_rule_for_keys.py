from django.db import migrations

from termbank.keys import lead_of, term_key


def rekey(apps, schema_editor):
    def rows(name):
        return apps.get_model("termbank", name)._base_manager.order_by()

    for side, text, key in list(rows("Span").values_list("side", "text", "key").distinct()):
        if (new := term_key(side, text)) != key:
            rows("Span").filter(side=side, text=text, key=key).update(key=new)
    for name in ("Link", "Candidate"):
        for old in list(rows(name).values("zh_text", "en_text", "zh_key", "en_key").distinct()):
            new = {f"{side}_key": term_key(side, old[f"{side}_text"]) for side in ("zh", "en")}
            if {**old, **new} != old:
                rows(name).filter(**old).update(**new)
    # A refusal has no text, but its key has kept all that the new rule looks at.
    for name, side, text in (("Term", "language", "text"), ("Refusal", "side", "key")):
        for old in list(rows(name).values(*{"pk", side, text, "key", "lead"})):
            new = {"key": term_key(old[side], old[text]), "lead": lead_of(old[side], old[text])}
            if {**old, **new} != old:
                rows(name).filter(pk=old["pk"]).update(**new)
    if rows("Pair").exists():
        rows("ChangedTerm").create(language="zh", text="")  # the glossary now matches in other places


class Migration(migrations.Migration):
    dependencies = [("termbank", "0003_job_names")]

    operations = [migrations.RunPython(rekey, migrations.RunPython.noop)]
