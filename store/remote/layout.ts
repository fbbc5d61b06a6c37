// The names of a site's files, and how each should be served. docs/publishing.md describes them.

export const CHECKPOINT = 'checkpoint';
export const CLAIM = 'publishing';
export const PUBLIC_KEY = 'key.pub';
export const FRONT_PAGE = 'index.html';
export const JSON_INDEX = 'index.json';
export const CSV_INDEX = 'index.csv';
export const FEED = 'feed.xml';
export const COMPARE_PAGE = 'compare.html';

export const bundlePath = (run: string): string => `runs/${run}.car`;
export const timestampPath = (size: number): string => `timestamps/${size}.tsr`;
export const runPagePath = (run: string): string => `runs/${run}.html`;

const TYPES: Record<string, string> = {
  '.car': 'application/vnd.ipld.car',
  '.css': 'text/css; charset=utf-8',
  '.csv': 'text/csv; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.tsr': 'application/timestamp-reply',
  '.xml': 'application/xml',
};

/** A bundle is not immutable: a cache must ask again each time, or it would go on serving purged bytes. */
export function headersFor(path: string): Record<string, string> {
  const [isTile, isAsset] = [path.startsWith('tile/'), path.startsWith('assets/')];
  return {
    'content-type': isTile
      ? 'application/octet-stream'
      : (TYPES[path.slice(path.lastIndexOf('.'))] ?? 'text/plain; charset=utf-8'),
    'cache-control': isTile || isAsset ? 'public, max-age=31536000, immutable' : 'no-cache',
  };
}
