"""Downloads public corpora when the user asks for one, and caches them."""

import http.client
import tempfile
import urllib.error
import urllib.request
import zipfile
from collections.abc import Callable
from pathlib import Path

from nmt.errors import NazarError
from nmt.limits import MAX_UNPACKED
from nmt.paths import data_path

DOWNLOADS = {
    "tatoeba-english-arabic": "https://www.manythings.org/anki/ara-eng.zip",
    "tatoeba-english-hindi": "https://www.manythings.org/anki/hin-eng.zip",
    "cornell-movie-dialogs": (
        "https://www.cs.cornell.edu/~cristian/data/cornell_movie_dialogs_corpus.zip"
    ),
}
# manythings.org answers 406 to a client that sends no Accept header and no familiar name.
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Nazar)", "Accept": "*/*"}


def cached_path(name: str) -> Path:
    return data_path("downloads", f"{name}.zip")


def download(name: str, progress: Callable[[int, int], object]) -> Path:
    """Return the zip file for a name in DOWNLOADS.

    `progress` is called with the bytes received so far and the total, which is 0 if it is unknown.
    """
    url, path = DOWNLOADS[name], cached_path(name)
    if path.is_file():
        return path

    def failed(what: str) -> NazarError:
        return NazarError(f"{url} {what}. Download it in a browser and give Nazar that file.")

    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        try:
            request = urllib.request.Request(url, headers=_HEADERS)
            with urllib.request.urlopen(request, timeout=30) as reply, partial.open("wb") as file:
                total, kind = reply.length or 0, reply.headers.get_content_type()
                while file.tell() < MAX_UNPACKED and file.write(reply.read(1 << 16)):
                    progress(file.tell(), total)
        except urllib.error.HTTPError as error:
            raise failed(f"answered {error.code} {error.reason}") from error
        except (OSError, http.client.HTTPException) as error:
            raise failed(f"could not be fetched ({getattr(error, 'reason', error)})") from error
        if not zipfile.is_zipfile(partial):
            raise failed("sent a web page" if kind == "text/html" else "sent no complete zip file")
        partial.replace(path)
    return path
