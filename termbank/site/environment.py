"""Reading the settings that come as URLs."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

# Alibaba's, Tencent's and Huawei's services want the bucket in the host's name, and refuse it in the path.
_BUCKET_IN_HOST = (".aliyuncs.com", ".myqcloud.com", ".myhuaweicloud.com")


def public_url(value: str) -> str:
    parts = urlsplit(value.strip().lower().rstrip("/"))
    if value and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ImproperlyConfigured(f"TERMBANK_URL must be like https://terms.example.org, with no path, not {value!r}")
    return parts.geturl()


def check_scheme(name: str, value: str, *schemes: str) -> str:
    """The message leaves the value out, since it may hold a password."""
    if value and urlsplit(value).scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must begin with {schemes[0]}://")
    return value


def file_storage(place: str) -> dict[str, Any]:
    """For a folder or s3://BUCKET/PREFIX. boto3 reads the keys, region and endpoint from its own AWS_ variables."""
    if not place.startswith("s3://"):
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if find_spec("storages") is None:
        raise ImproperlyConfigured('TERMBANK_FILES names an S3 bucket, which needs: pip install "termbank[s3]"')
    bucket, _slash, prefix = place.removeprefix("s3://").partition("/")
    options = {"location": prefix.strip("/"), "file_overwrite": False, "max_memory_size": 16 << 20}
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket, "client_config": _s3_client_config(), **options},
    }


def _s3_client_config() -> object:
    from botocore.config import Config  # type: ignore[import-untyped]  # it comes with the extra

    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL", "")
    usual = "virtual" if (urlsplit(endpoint).hostname or "").endswith(_BUCKET_IN_HOST) else ""
    style = os.environ.get("AWS_S3_ADDRESSING_STYLE") or usual
    if style not in ("", "auto", "path", "virtual"):
        raise ImproperlyConfigured(f"AWS_S3_ADDRESSING_STYLE must be path or virtual, not {style!r}")
    return Config(
        s3={"addressing_style": style} if style else None,
        # By default boto3 adds checksums in the encoding aws-chunked, which many other services refuse.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
