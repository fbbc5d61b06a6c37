import type { Content } from '../../schema/bytes.ts';
import type { Witness } from '../../schema/cosignature.ts';

/** What the auditor brings. Nothing here may come from the evidence. */
export interface Trust {
  /** The run id that the auditor was told to expect. */
  readonly expect?: string | undefined;
  /** Raw Ed25519 public keys, any one of which may have signed. */
  readonly keys?: readonly Uint8Array[] | undefined;
  /** The name that the publisher's log must have. */
  readonly origin?: string | undefined;
  /** Raw Ed25519 public keys of notaries. */
  readonly notaries?: readonly Uint8Array[] | undefined;
  /** No two have the same key. */
  readonly witnesses?: readonly Witness[] | undefined;
  /** How many of the witnesses must have cosigned. The default is all. */
  readonly quorum?: number | undefined;
  /** Certificates in DER, one of which a timestamp's signer must lead to. */
  readonly tsaRoots?: readonly Uint8Array[] | undefined;
  /** An earlier checkpoint of the publisher's log, as a signed note. */
  readonly since?: string | undefined;
  /** The raw files that the operator kept, by their paths in the run's folder. */
  readonly originals?: ReadonlyMap<string, Content> | undefined;
}
