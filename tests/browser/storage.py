"""Direct access to the page's IndexedDB, and the list of earlier work."""

from tests.waiting import wait_until

STORAGE_FULL_SCRIPT = (
    """IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }"""
)
_DATABASE_NAME = "leastline /course/fit"
_ACCESS_STORAGE_SCRIPT = """async ([name, stores]) => {
  const getResult = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const openRequest = indexedDB.open(name, 1);
  openRequest.onupgradeneeded = () =>
    ["index", "parts"].forEach((store) => openRequest.result.createObjectStore(store));
  const database = await getResult(openRequest);
  const getStore = (store) => database.transaction(store, "readwrite").objectStore(store);
  for (const [store, entries] of Object.entries(stores))
    for (const [key, value] of Object.entries(entries)) await getResult(getStore(store).put(value, key));
  return getResult(getStore("parts").getAll());
}"""


def write_storage(user, stores):
    """Add the entries of `stores`, which maps each object store's name to its keys and values."""
    user.page.evaluate(_ACCESS_STORAGE_SCRIPT, [_DATABASE_NAME, stores])


def read_stored_parts(user):
    return user.page.evaluate(_ACCESS_STORAGE_SCRIPT, [_DATABASE_NAME, {}])


def wait_for_saved_documents(user, count):
    """Return the texts of the list of earlier work, once it has `count` entries."""
    entries = user.page.locator("#earlier-list li")
    wait_until(lambda: entries.count() == count)
    return entries.all_text_contents()
