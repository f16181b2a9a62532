import zipfile

from gammond.formats.reading import zips
from tests.support.match_files import MAT, SGF, zipped
from tests.support.short_matches import BLUNDERS
from tests.support.staff import bearer

URL = "/api/v1/imports/zip"


async def test_each_file_of_a_zip_has_its_own_outcome(start_server):
    server = await start_server(max_body_bytes=1000)
    headers = bearer(await server.register("alice"))
    files = {
        "club/": "",
        "club/one.mat": MAT,
        "__MACOSX/club/._one.mat": "\0",
        "../same.sgf": SGF,
        "notes.txt": "Buy milk.",
        "huge.mat": " " * 3_000_000,
        "russian.mat": BLUNDERS.format(length=3).replace("alice", "Олеся").encode("cp1251"),
    }
    declared = {"Content-Type": "application/zip; charset=windows-1251"}
    answer = await server.http.post(URL, content=zipped(files), headers=headers | declared)
    one, same, notes, huge, russian = answer.json()["files"]
    assert (one["name"], one["match"]["new"]) == ("club/one.mat", True)
    assert (same["match"]["id"], same["match"]["new"]) == (one["match"]["id"], False)
    assert "not a match file" in notes["error"]
    assert "2 MB" in huge["error"]
    assert russian["match"]["players"] == ["Олеся", "bob"]


async def test_a_zip_past_a_limit_is_refused_whole(start_server):
    server = await start_server(max_zip_bytes=200_000)
    headers = bearer(await server.register("alice"))
    for content, cause in [
        (zipped({"one.mat": MAT})[:-10], "cut off"),
        (zipped({}), "no files"),
        (zipped({f"{n}": "" for n in range(zips.MAX_FILES + 1)}), "over 1000 files"),
        (zipped({f"{n}": bytes(2_000_000) for n in range(27)}), "50 MB"),
        (bytes(200_001), "at most 200000 bytes"),
    ]:
        assert cause in (await server.http.post(URL, content=content, headers=headers)).text
    assert (await server.http.get("/api/v1/imports", headers=headers)).json()["matches"] == []


def test_a_file_that_cannot_be_unpacked_safely_is_left():
    (packed,) = zips.unpack(zipped({"a": MAT}, zipfile.ZIP_BZIP2), 10_000)
    assert "unusual way" in str(packed.content)
    (damaged,) = zips.unpack(zipped({"a": "abcd"}, zipfile.ZIP_STORED).replace(b"abcd", b"abce"), 9)
    assert "damaged" in str(damaged.content)
