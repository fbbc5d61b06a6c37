// Every place where a transcript says what the proxy would let through.
import { LIMITS } from '../../schema/limits.ts';
import type { Place } from '../../schema/text.ts';
import { lifetimeNamed, lifetimeRows } from '../timeline/lifetimes.ts';
import type { Block, Cell, Fence, Table } from '../transcript/blocks.ts';
import { cellLabel } from '../transcript/header.ts';
import { plainText } from '../transcript/read-blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { inProse, isTitle, KEYWORD, type ListFound, LONGEST_LIST } from './allowlist-prose.ts';
import { type HostList, readHostList } from './host-list.ts';
import { findHosts, lastSentence, leadIn, lifetimeOf } from './prose.ts';

export interface AllowlistStatement extends HostList {
  readonly place: Place;
  readonly lifetime: string | undefined;
  /** Set out under a label or in a table, and not said in passing. */
  readonly formal: boolean;
}

/** A lifetime whose cell names no host is a lifetime still, and may have allowed anything. */
const UNREAD: HostList = { added: [], removed: [], delta: true, open: true };

const cellText = (cell: Cell | undefined): string => cell?.visible.slice(0, LONGEST_LIST) ?? '';

function* inTable(table: Table, titled: boolean): Generator<ListFound> {
  const lifetimes = lifetimeRows(table);
  for (const { name, allowlist } of lifetimes) {
    const list = readHostList(cellText(allowlist), { signed: true }) ?? UNREAD;
    if (allowlist) yield { list, at: allowlist.start, lifetime: name };
  }
  if (lifetimes.length > 0) return;
  const labels = table.head.map(cellLabel);
  const listed = labels.findIndex((label) => KEYWORD.test(label) || /^allowed\??$/.test(label));
  const hosts = labels.findIndex((label) => /^(?:host|domain)(?:s|name)?$/.test(label));
  if (listed < 0 && !(titled && hosts >= 0)) return;
  // Beside a column of hosts, the other one says yes or no.
  const rows = table.rows.filter(
    (row) => hosts < 0 || listed < 0 || /^(?:yes|y|true|✓|✔|✅)(?![a-z])/i.test(row[listed]?.plain ?? ''),
  );
  const cells = rows.slice(0, 1000).map((row) => cellText(row[hosts < 0 ? listed : hosts]).slice(0, 300));
  yield { list: readHostList(cells.join(', ')), at: table.start, lifetime: lifetimeOf(table) };
}

/** A fence of nothing but hosts. They may be the anchored patterns of a filter file. */
function inFence(fence: Fence): ListFound {
  const text = fence.text
    .slice(0, LONGEST_LIST)
    .replace(/#[^\n]{0,200}\n|[\\^$]/g, (cut) => (cut.length > 1 ? ' ' : ''));
  const words = text.split(/[\s,]+/).filter((word) => /\w/.test(word));
  const list = findHosts(text).length === words.length ? readHostList(words.join(', ')) : undefined;
  return { list, at: fence.start, lifetime: lifetimeOf(fence) };
}

function isAnnounced(blocks: readonly Block[], index: number): boolean {
  const lead = leadIn(blocks, index, 120);
  if (!lead || !KEYWORD.test(lead.text)) return false;
  return [plainText(lastSentence(lead)?.text ?? ''), `# ${blocks[index]?.headings.at(-1)}`].some(isTitle);
}

function* findAll({ header, blocks }: Transcript): Generator<ListFound> {
  for (const { label, remark, cell } of header) {
    if (!KEYWORD.test(label)) continue;
    yield { list: readHostList(cellText(cell)), at: cell.start, lifetime: lifetimeNamed(remark) };
  }
  for (const [index, block] of blocks.entries()) {
    if (block.kind === 'prose') yield* inProse(block);
    if (block.kind === 'table') yield* inTable(block, isAnnounced(blocks, index));
    if (block.kind === 'fence' && block.language !== 'untrusted-content' && isAnnounced(blocks, index))
      yield inFence(block);
  }
}

export function readAllowlistStatements(transcript: Transcript): AllowlistStatement[] {
  const statements: AllowlistStatement[] = [];
  for (const { list, at, lifetime, informal } of findAll(transcript)) {
    if (list) statements.push({ ...list, place: transcript.file.place(at), lifetime, formal: !informal });
    if (statements.length === 2 * LIMITS.lifetimes) break;
  }
  return statements;
}
