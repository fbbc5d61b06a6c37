/** The names of the files that the capturing proxy writes. No step's file has four digits, so none is taken for one. */
export const CAPTURE_FOLDER = 'capture';

export const sessionName = (number: number): string => `session-${number}.json`;

/** A notary's statement about that session. */
export const statementName = (session: number): string => `notary-${session}.sigstore.json`;

export const isStatementPath = (path: string): boolean => /^capture\/notary-\d+\.sigstore\.json$/.test(path);

export const recordName = (number: number): string => `${String(number).padStart(4, '0')}.json`;

/** `record` is a record's name or path. */
export const bodyName = (record: string, side: 'request' | 'response'): string =>
  record.replace(/json$/, `${side}.body`);

/** Only the folder at the top of a run is the proxy's. A body there may look like anything, and has no other role. */
export const isCapturePath = (path: string): boolean =>
  /^capture\/(?:\d{4,}\.(?:json|(?:request|response)\.body)|session-\d+\.json)$/.test(path) || isStatementPath(path);
