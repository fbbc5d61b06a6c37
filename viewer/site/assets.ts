import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';
import { listsScript, viewerAssets } from '../assets.ts';
import type { Assets } from '../shell.ts';

export interface SiteAssets {
  /** The text of each, by its path. */
  readonly files: ReadonlyMap<string, string>;
  /** The paths for the pages that audit, and for the front page and the histories. */
  readonly viewer: Assets;
  readonly lists: Assets;
}

/** An asset is named for its content, so the pages of an earlier version keep theirs. */
export function siteAssets(): SiteAssets {
  const files = new Map<string, string>();
  const add = (text: string, extension: string) => {
    const path = `assets/${platform.sha256Hex(toUtf8(text)).slice(0, 16)}.${extension}`;
    files.set(path, text);
    return path;
  };
  const built = viewerAssets();
  const style = add(built.style, 'css');
  return {
    files,
    viewer: { style, script: add(built.script, 'js') },
    lists: { style, script: add(listsScript(), 'js') },
  };
}
