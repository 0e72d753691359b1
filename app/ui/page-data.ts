import { type ShouldRevalidateFunction, useLoaderData, useSearchParams } from 'react-router';

type Loader = (...args: never[]) => Promise<unknown>;

export type DataOf<L extends Loader> = Awaited<ReturnType<L>>;

/** Services give plain JSON, so what a loader returns is what the page gets. */
export const usePageData = <L extends Loader>(): DataOf<L> => useLoaderData() as DataOf<L>;

/** Filters and pages live in the URL. Setting one to undefined removes it. */
export function useQuery(): [
  URLSearchParams,
  (changes: Record<string, string | undefined>, replace?: boolean) => void,
] {
  const [query, setQuery] = useSearchParams();
  return [
    query,
    (changes, replace) => {
      const next = new URLSearchParams(query);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      setQuery(next, { replace, preventScrollReset: true });
    },
  ];
}

/** An editor's view is the browser's own business, so changing it must not depend on the server. */
export const unlessOnlyViewChanged: ShouldRevalidateFunction = ({ currentUrl, nextUrl, defaultShouldRevalidate }) => {
  const [now, next] = [new URL(currentUrl), new URL(nextUrl)];
  const isOtherView = now.searchParams.get('view') !== next.searchParams.get('view');
  for (const { searchParams } of [now, next]) searchParams.delete('view');
  return defaultShouldRevalidate && !(isOtherView && now.href === next.href);
};
