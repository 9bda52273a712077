from django.urls import path
from rest_framework.routers import SimpleRouter

from termbank.api.jobs import Jobs
from termbank.views import jobs

router = SimpleRouter()
router.register("jobs", Jobs, "api-job")

pages = [
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:job_id>/", jobs.job_detail, name="job"),
    path("jobs/<int:job_id>/card/", jobs.job_card, name="job-card"),
    path("jobs/<int:job_id>/file/", jobs.file, name="job-file"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="job-retry"),
]
api = [
    *router.urls,
]
