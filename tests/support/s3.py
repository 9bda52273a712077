"""A mock S3 on loopback."""

import os
import subprocess
import sys
from contextlib import contextmanager

import boto3
import psutil

from tests.support.servers import free_port, until


@contextmanager
def mock_bucket():
    """Yields the variables that point Termbank at an empty bucket, and a function that lists it."""
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    # With made-up keys and no metadata look-up, boto3 talks to the mock alone.
    environment = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "mock",
        "AWS_SECRET_ACCESS_KEY": "mock",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "TERMBANK_FILES": "s3://terms/department",
    }
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env={**os.environ, **environment}, **quiet) as process:
        try:
            until(lambda: psutil.Process(process.pid).net_connections())
            keys = {"aws_access_key_id": "mock", "aws_secret_access_key": "mock"}
            bucket = boto3.resource("s3", "us-east-1", endpoint_url=endpoint, **keys).create_bucket(Bucket="terms")
            yield environment, lambda: {item.key: item.get()["Body"].read() for item in bucket.objects.all()}
        finally:
            process.terminate()
