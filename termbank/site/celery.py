"""The Celery app. A message is only a job's id: the jobs table is the record, so a message may be lost or repeated."""

from urllib.parse import urlsplit

from celery import Celery
from django.conf import settings

RUN_JOB = "termbank.run_job"
TIMEOUT_SECONDS = 2  # a broker that is away must not hold up the request that adds a job

app = Celery("termbank", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    # Left to itself, Celery encrypts but accepts any certificate. Options in the URL, such as ssl_ca_certs, come first.
    broker_use_ssl={"ssl_cert_reqs": "required"} if urlsplit(settings.REDIS_URL).scheme == "rediss" else False,
    broker_connection_timeout=TIMEOUT_SECONDS,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_connect_timeout": TIMEOUT_SECONDS, "socket_timeout": 10},
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,  # cancelling and presence go through the database
    # Jobs run in the worker's own process, so it keeps its model between them and may start a child to train in.
    worker_pool="solo",
    worker_concurrency=1,
)
