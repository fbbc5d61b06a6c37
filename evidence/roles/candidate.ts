export interface Candidate {
  readonly path: string;
  readonly size: number;
  /** The whole file or, of a large one, its start. Absent if the bytes are not at hand. */
  readonly head: Uint8Array | undefined;
  /** Whether it is a proxy log, if that has been judged already. */
  readonly isLog?: boolean;
}
