from django.db import migrations

NAMES = {
    "annotation.jobs.align.run_import": "align",
    "annotation.jobs.preannotate.assist": "assist",
    "annotation.jobs.preannotate.preannotate": "preannotate",
    "annotation.jobs.retrain.adopt": "adopt-model",
    "annotation.jobs.retrain.retrain": "retrain",
    "termbank.jobs.leftovers.clear": "clear-import",
    "termbank.services.demo.run_create": "demo",
    "termbank.services.file_import.run_import": "import",
    "termbank.services.import_undo.run_undo": "undo-import",
    "termbank.services.suggestions.run_update": "update-suggestions",
    "termbank.services.termbase.importing.run_import": "import-terms",
}


def name_jobs(apps, schema_editor):
    jobs = apps.get_model("termbank", "Job").objects
    for handler, name in NAMES.items():
        jobs.filter(kind=handler).update(kind=name)
    for job in jobs.filter(kind="undo-import"):
        jobs.filter(pk=job.pk).update(arguments={"import_id": job.arguments["batch_id"]})


class Migration(migrations.Migration):
    dependencies = [("termbank", "0002_names")]

    operations = [migrations.RunPython(name_jobs, migrations.RunPython.noop)]
