"""Zip files whose bytes depend only on what they hold, so that an update skips unchanged ones."""

import io
import zipfile
from collections.abc import Mapping
from typing import Final

Files = dict[str, bytes]

_COMPRESSED_ALREADY: Final = (".npz", ".gz", ".xz")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """An archive of the files."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            is_dense = name.endswith(_COMPRESSED_ALREADY)
            method = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return content.getvalue()


def unzipped(content: bytes) -> Files:
    """The files of an archive."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {each.filename: archive.read(each) for each in archive.filelist if not each.is_dir()}
