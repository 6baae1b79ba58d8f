"""A sample of tests/released opens in the page. The unit tests open every record."""

from tests.browser.storage import wait_for_saved_documents, write_storage
from tests.documents import FIVE
from tests.reference import RELEASED_DIRECTORY, load_released_records

LINKS, FILES, RECORDS = map(load_released_records, ("links", "files", "storage"))
STORED_SAMPLE = [
    *(name for name in RECORDS if name.startswith("version-1/")),
    "version-2/corrections and a filter",
    "version-2/cycle of month numbers",
    "version-2/measure in feet and inches",
    "version-2/read_as mended",
    "version-2/series from groups",
    "version-2/wrapped columns",
    "version-2/workbook with three sheets",
]


def test_stored_documents_show_recorded_equation_and_cells(user):
    for name in STORED_SAMPLE:
        write_storage(user, RECORDS[name]["stores"])
    # The reload opens the latest document, which is therefore not listed.
    wait_for_saved_documents(user.reload(), len(STORED_SAMPLE) - 1)
    user.paste(FIVE)
    for name in STORED_SAMPLE:
        record = RECORDS[name]
        (key,) = record["stores"]["index"]
        user.press("#tab-data").press(f"[data-action=open-saved][value='{key}']").press("#tab-data")
        assert (user.equation, user.rows) == (record["shown"], list(map(tuple, record["cells"]))), name


def test_links_show_recorded_equation(device, site):
    for name in ("version-2/axis settings", "version-2/parts year month day"):
        assert device()(f"{site}#{LINKS[name]['link']}").equation == LINKS[name]["shown"], name


def test_saved_files_show_recorded_equation(user):
    for name in (name for name in FILES if name.startswith("version-2/")):
        assert user.upload(RELEASED_DIRECTORY / name).equation == FILES[name]["shown"], name
