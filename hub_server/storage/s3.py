"""An S3-compatible archive store. Credentials come from botocore's default chain."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from hub_core.errors import SkillwardError
from hub_server.storage.blobs import BlobInfo, get_blob_path, parse_blob_path

_CONFIG = Config(
    # A request blocks on these calls, so an unreachable store must fail within seconds.
    connect_timeout=3,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=64,
    # Many compatible stores reject AWS's newer checksums. Clients verify each archive's digest.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class S3Store:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            options = dict(parse_qsl(parts.query, strict_parsing=True))
            endpoint, region = options.pop("endpoint", None), options.pop("region", None)
            if options or "@" in url or not parts.netloc:
                raise ValueError
            self._client = botocore.session.get_session().create_client(
                "s3", endpoint_url=endpoint, region_name=region, config=_CONFIG
            )
        except ValueError:
            raise SkillwardError(
                "the store's URL is not valid",
                hint="use the form `s3://BUCKET/PREFIX?endpoint=https://s3.example.com&region=R`,"
                " with the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
            ) from None
        except BotoCoreError as error:
            raise SkillwardError(f"the store cannot be used: {error}") from error
        self._bucket = parts.netloc
        self._prefix = f"{parts.path.strip('/')}/".lstrip("/")

    def put(self, digest: str, data: bytes) -> None:
        with self._translate_errors():
            self._client.put_object(
                **self._locate_object(digest), Body=data, ContentType="application/zip"
            )

    def get(self, digest: str) -> bytes | None:
        with suppress(FileNotFoundError), self._translate_errors():
            return bytes(self._client.get_object(**self._locate_object(digest))["Body"].read())
        return None

    def read(self, digest: str, start: int, size: int) -> bytes:
        with self._translate_errors():
            span = f"bytes={start}-{start + size - 1}"
            return bytes(
                self._client.get_object(**self._locate_object(digest), Range=span)["Body"].read()
            )

    def has(self, digest: str) -> bool:
        with suppress(FileNotFoundError), self._translate_errors():
            return bool(self._client.head_object(**self._locate_object(digest)))
        return False

    def delete(self, digest: str) -> None:
        with suppress(FileNotFoundError), self._translate_errors():
            self._client.delete_object(**self._locate_object(digest))

    def __iter__(self) -> Iterator[BlobInfo]:
        with self._translate_errors():
            pages = self._client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self._bucket, Prefix=self._prefix):
                for entry in page.get("Contents", ()):
                    if digest := parse_blob_path(entry["Key"].removeprefix(self._prefix)):
                        yield BlobInfo(digest, entry["Size"], entry["LastModified"].timestamp())

    def __str__(self) -> str:
        return f"s3://{self._bucket}/{self._prefix}"

    def _locate_object(self, digest: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + get_blob_path(digest)}

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            # A range is invalid when the object was truncated.
            is_missing = error.response["Error"].get("Code") in ("404", "NoSuchKey", "InvalidRange")
            raise (FileNotFoundError if is_missing else OSError)(f"{self}: {error}") from error
        except BotoCoreError as error:
            raise OSError(f"{self}: {error}") from error
