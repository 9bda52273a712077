"""What is sent to S3. Each request is caught before it leaves the process."""

import os

import pytest
from django.core.files.base import ContentFile
from storages.backends.s3 import S3Storage

from termbank.site import environment


class Caught(Exception):
    pass


@pytest.mark.parametrize(
    ("endpoint", "style", "url"),
    [
        ("https://store.invalid", "virtual", "https://terms.store.invalid/a/b"),
        ("https://oss.cloud.invalid", "", "https://terms.oss.cloud.invalid/a/b"),
        ("https://minio.invalid:9000", "", "https://minio.invalid:9000/terms/a/b"),
    ],
)
def test_an_upload_is_a_plain_body_sent_to_the_address_that_the_service_wants(monkeypatch, endpoint, style, url):
    monkeypatch.setattr(environment, "_BUCKET_IN_HOST", (".cloud.invalid",))
    variables = {
        "ENDPOINT_URL": endpoint,
        "S3_ADDRESSING_STYLE": style,
        "EC2_METADATA_DISABLED": "true",
        **dict.fromkeys(["ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "DEFAULT_REGION"], "mock"),
        **dict.fromkeys(["CONFIG_FILE", "SHARED_CREDENTIALS_FILE"], os.devnull),
    }
    for name, value in variables.items():
        monkeypatch.setenv(f"AWS_{name}", value)

    def catch(request, **rest):
        raise Caught(request)

    storage = S3Storage(**environment.file_storage("s3://terms/a")["OPTIONS"] | {"file_overwrite": True})
    storage.connection.meta.client.meta.events.register("before-send", catch)
    with pytest.raises(Caught) as caught:
        storage.save("b", ContentFile(b"content"))
    [request] = caught.value.args
    assert (request.method, request.url, request.headers["Content-Length"]) == ("PUT", url, "7")
    assert "aws-chunked" not in str(request.headers)
