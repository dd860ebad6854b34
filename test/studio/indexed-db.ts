// A page's IndexedDB as JSON and back, by the browser's own calls. Each record must be a table of blobs that hold text.
import type { Page } from 'playwright-core';

/** By database, store, key and path. */
export type Databases = Record<string, Record<string, Record<string, Record<string, string>>>>;

const DONE = `const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const table = async (names, valueOf) =>
  Object.fromEntries(await Promise.all([...names].map(async (name) => [name, await valueOf(name)])));`;

export function readDatabases(page: Page): Promise<Databases> {
  return page.evaluate(`(async () => { ${DONE}
    return table((await indexedDB.databases()).map(({ name }) => name), async (name) => {
      const database = await done(indexedDB.open(name));
      return table(database.objectStoreNames, async (store) => {
        const opened = () => database.transaction(store).objectStore(store);
        return table(await done(opened().getAllKeys()), async (key) => {
          const blobs = await done(opened().get(key));
          return table(Object.keys(blobs), (path) => blobs[path].text());
        });
      });
    });
  })()`);
}

/** Each store is emptied first. */
export function writeDatabases(page: Page, databases: Databases): Promise<void> {
  return page.evaluate(`(async () => { ${DONE}
    for (const [name, stores] of Object.entries(${JSON.stringify(databases)})) {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => Object.keys(stores).map((store) => opening.result.createObjectStore(store));
      const database = await done(opening);
      for (const [store, records] of Object.entries(stores)) {
        const opened = () => database.transaction(store, 'readwrite').objectStore(store);
        await done(opened().clear());
        for (const [key, texts] of Object.entries(records)) {
          const blobs = await table(Object.keys(texts), (path) => new Blob([texts[path]]));
          await done(opened().put(blobs, key));
        }
        await done(opened().count());
      }
    }
  })()`);
}
