// Searching the map: by name in the page, and by meaning as `orient` does in the server.
import { useEffect, useMemo, useState } from "#page/libraries.js";
import { search } from "#page/map/model.js";
import { address } from "#page/routes.js";
import { request, start } from "#page/server.js";

/** @import { Model } from "#page/map/model.js" */
/** @import { Answer, Answers } from "#page/shapes.js" */

const PAUSE_MS = 250; // The server is asked once the typing has stopped for this long.

/**
 * For a single word, matches by name come first. `found` is null without a query.
 * An export has no server to ask.
 * @param {Model} model
 * @param {string} text
 */
export function useSearch(model, text) {
  const query = text.trim();
  const asks = Boolean(query) && !start.exported;
  const [last, setLast] = useState(
    /** @type {Answer<Answers["search"]> & {query?: string}} */ ({}),
  );
  useEffect(() => {
    if (!asks) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const answer = await request(`search?${new URLSearchParams({ of: query })}`);
      if (isWanted) setLast({ ...answer, query });
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [model, query]);
  const answer = last.query === query ? last : undefined;
  const found = useMemo(() => {
    if (!query) return null;
    const ranked = (answer?.value ?? []).flatMap(
      ({ path, symbol }) => model.byAddress.get(address("map", { file: path, symbol })) ?? [],
    );
    const named = search(model, query);
    return [...new Set(/\s/.test(query) ? [...ranked, ...named] : [...named, ...ranked])];
  }, [model, query, answer]);
  return { found, isSearching: asks && !answer, error: answer?.error };
}
