"""Reading the arrays of an .npz file that may come from anyone. Nothing in it is ever unpickled."""

import math
import os
import zipfile
import zlib
from tokenize import TokenError
from typing import IO, Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from nmt.errors import NazarError
from nmt.limits import MAX_RESULT

# A small file may unpack to this many bytes, and a larger one to this many times its size.
ALWAYS_UNPACKED, MOST_COMPRESSED = 64 << 20, 50

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)


def read_npz(file: IO[bytes], name: str) -> dict[str, NDArray[Any]]:
    """The arrays by name. Their sizes are checked before anything is unpacked."""
    limit = min(max(ALWAYS_UNPACKED, MOST_COMPRESSED * file.seek(0, os.SEEK_END)), MAX_RESULT)
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
            if (size := sum(member.file_size for member in members)) > limit:
                raise NazarError(
                    f"{name} would unpack to {size >> 20:,} MB; the limit for a file of its size "
                    f"is {limit >> 20:,} MB."
                )
            return {
                member.filename.removesuffix(".npy"): _array(archive, member, name)
                for member in members
            }
    except _DAMAGE as error:
        raise NazarError(f"{name} is damaged, or is not an .npz file.") from error


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> NDArray[Any]:
    # NumPy writes only these two methods. Python unpacks the others without any limit.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("unknown compression")
    with archive.open(member) as stream:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise NazarError(
                f"{name} holds Python objects, which are not safe to open. Save numbers and "
                "strings only, without dtype=object."
            )
        if math.prod(max(size, 1) for size in (*shape, dtype.itemsize)) > member.file_size:
            raise ValueError("the header promises more data than there is")
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)
