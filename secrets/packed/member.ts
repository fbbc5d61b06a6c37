/** A file inside another. */
export interface Member {
  /** Absent for bytes that start the outer file and are not packed: their offsets are that file's own. */
  readonly name: string | undefined;
  /** Its bytes as they stand in a zip. */
  readonly packed?: Uint8Array;
  /** Nothing if it is encrypted, damaged or packed by an unknown method, or if the budget has run out. */
  read(): Uint8Array | undefined;
}

/** A packed file, held whole. */
export interface Container {
  readonly members: readonly Member[];
  /** The file with new bytes for the members at these indexes. The same arguments give the same bytes anywhere. */
  pack(changed: ReadonlyMap<number, Uint8Array>): Uint8Array;
}
