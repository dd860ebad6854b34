// A page's IndexedDB as JSON and back, by the browser's own calls. Every blob must hold text.
import type { Page } from 'playwright-core';

interface Store {
  keyPath: string | string[] | null;
  /** Keys and values. A blob stands as `{ blobText }`. */
  records: [unknown, unknown][];
}

export type Databases = Record<string, { version: number; stores: Record<string, Store> }>;

const HELPERS = `const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const table = async (names, valueOf) =>
  Object.fromEntries(await Promise.all([...names].map(async (name) => [name, await valueOf(name)])));
const plain = async (value) => {
  if (value instanceof Blob) return { blobText: await value.text() };
  if (Array.isArray(value)) return Promise.all(value.map(plain));
  return value?.constructor === Object ? table(Object.keys(value), (key) => plain(value[key])) : value;
};`;

export function readDatabases(page: Page): Promise<Databases> {
  return page.evaluate(`(async () => { ${HELPERS}
    return table((await indexedDB.databases()).map(({ name }) => name), async (name) => {
      const database = await done(indexedDB.open(name));
      const stores = await table(database.objectStoreNames, async (name) => {
        const store = database.transaction(name).objectStore(name);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
        return { keyPath: store.keyPath, records: await plain(keys.map((key, index) => [key, values[index]])) };
      });
      database.close();
      return { version: database.version, stores };
    });
  })()`);
}

/** For a browser that has none of them yet. */
export function writeDatabases(page: Page, databases: Databases): Promise<void> {
  return page.evaluate(`(async () => { ${HELPERS}
    const revived = (_, value) => (value?.blobText === undefined ? value : new Blob([value.blobText]));
    const databases = JSON.parse(${JSON.stringify(JSON.stringify(databases))}, revived);
    for (const [name, { version, stores }] of Object.entries(databases)) {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const [name, { keyPath, records }] of Object.entries(stores)) {
          const store = opening.result.createObjectStore(name, { keyPath });
          for (const [key, value] of records) store.put(value, keyPath ? undefined : key);
        }
      };
      (await done(opening)).close();
    }
  })()`);
}
